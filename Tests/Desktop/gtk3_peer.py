"""A GTK 3 window that knows nothing of Ferry.

Usage: gtk3_peer.py take MIME FILE    saves what is dropped on it
       gtk3_peer.py give MIME FILE    lets the file's bytes be dragged out
       gtk3_peer.py die MIME FILE     exits when it is asked for them
       gtk3_peer.py hang MIME FILE    never answers
"""

import os
import sys
import time
from pathlib import Path
from typing import Any

import gi

gi.require_version("Gtk", "3.0")
gi.require_version("Gdk", "3.0")
from gi.repository import Gdk, Gtk  # noqa: E402

MODE, MIME, FILE = sys.argv[1:]


def received(_widget: object, _context: object, _x: int, _y: int, selection: Any, *_rest: object) -> None:  # noqa: ANN401
    Path(FILE).write_bytes(selection.get_data())
    print("received", flush=True)


def asked(_widget: object, _context: object, selection: Any, *_rest: object) -> None:  # noqa: ANN401
    if MODE == "die":
        os._exit(0)
    if MODE == "hang":
        time.sleep(600)
    selection.set(selection.get_target(), 8, Path(FILE).read_bytes())


def main() -> None:
    window, button = Gtk.Window(title="Peer", default_width=200, default_height=200), Gtk.Button(label=MODE)
    targets = [Gtk.TargetEntry.new(MIME, 0, 0)]
    if MODE == "take":
        button.drag_dest_set(Gtk.DestDefaults.ALL, targets, Gdk.DragAction.COPY | Gdk.DragAction.MOVE)
        button.connect("drag-data-received", received)
    else:
        button.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, targets, Gdk.DragAction.COPY)
        button.connect("drag-data-get", asked)
    window.add(button)
    window.show_all()
    Gtk.main()


if __name__ == "__main__":
    main()
