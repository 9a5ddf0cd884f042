#!/usr/bin/env bash
# Tests what only a real process shows: pipes, signals, a terminal and exit statuses.
# Usage: Tests/process.sh FERRY
ferry=$(realpath "$1")
source "$(dirname "$0")/expect.sh"

{
  echo '<gpx version="1.1" creator="test" xmlns="http://www.topografix.com/GPX/1/1">'
  seq 1 200000 | sed 's|.*|<wpt lat="1.5" lon="2.5"><name>&</name></wpt>|'
  echo '</gpx>'
} >long.gpx
echo 'Oak 1.5, 2.5' >oak.txt

expect "standard input and output" "Oak" "$("$ferry" convert - --to gpx <oak.txt | "$ferry" convert - --to txt | sed -n 1p)"
expect "gzip" "Oak" "$("$ferry" convert oak.txt --to pq.gz | "$ferry" convert - -o oak.txt.gz && gzip -dc oak.txt.gz | sed -n 1p)"
expect "process substitution" "1" "$("$ferry" convert <(cat oak.txt) --to gpx | grep -c '<wpt')"
echo first >log
"$ferry" convert oak.txt --to txt -o /dev/stdout >>log
expect "appending" "first Oak 1.5, 2.5" "$(xargs <log)"
mkfifo pipe
cat pipe >piped &
"$ferry" convert oak.txt --to txt -o pipe
wait $!
expect "a named pipe" "Oak 1.5, 2.5" "$(cat piped)"
expect "a closed pipe" "1" "$({ "$ferry" convert long.gpx --to gpx 2>/dev/null || echo $? >closed; } | true; cat closed)"

mkdir -p far/deep && ln -s far/deep link && echo Elm >far/oak.txt
expect "a path that leaves a symbolic link" "Elm" "$("$ferry" convert link/../oak.txt --to txt)"
mkdir $'caf\xe9'
expect "a current folder that is not UTF-8" "Oak 1.5, 2.5" "$(cd $'caf\xe9' && "$ferry" convert ../oak.txt -o a.txt && cat a.txt)"

mkdir -p odd/locked && cp oak.txt odd/ && cp oak.txt odd/$'caf\xe9.txt' && chmod 0 odd/locked
expect "a folder with a name that is not UTF-8" "Oak 1.5, 2.5" "$("$ferry" convert odd --to txt 2>said | sed -n 1p)"
expect "what is said of it" "1" "$(grep -c 'passed over.*its name is not UTF-8' said)"
chmod 700 odd/locked

mkdir out
echo old >out/old.txt
expect "an unwritable folder" "1" "$(status "$ferry" convert oak.txt -o /proc/new.txt)"
expect "a full disk" "1" "$(ulimit -f 64 && status "$ferry" convert long.gpx -o out/old.txt)"
expect "a report that cannot be written" "1" "$(status "$ferry" convert oak.txt -o out/old.txt --report /dev/full)"
expect "a name that is not UTF-8" "2" "$(status "$ferry" convert oak.txt -o out/$'caf\xe9.txt')"
expect "a folder as the output" "2" "$(status "$ferry" convert oak.txt --to txt -o out/new/)"
expect "the output after these" "old.txt old" "$(ls -A out) $(cat out/old.txt)"

# The greatest depth asks for a stack of 256 MiB, which is more than this whole address space.
expect "no thread left" "ferry: the system has no thread left for another transfer; try again when others have ended" \
  "$(ulimit -v 260000 && MALLOC_ARENA_MAX=1 "$ferry" convert oak.txt --to gpx --limit depth=8192 2>&1 || true)"
for count in $(seq 6 20); do
  said=$(bash -c 'ulimit -n "$0" && exec "$@"' "$count" "$ferry" convert oak.txt -o out/old.txt 2>&1 || true)
  [[ $said == *'too many open files' ]] && break
done
expect "no descriptor left" "too many open files, old" "${said##*: }, $(cat out/old.txt)"

mkdir plugins
echo '{"formatVersion": 1, "name": "up", "types": [{"identifier": "test.up", "extensions": ["up"]}], "converters":
  [{"from": "public.plain-text", "to": "test.up", "keeps": [], "command": ["tr", "a-z", "A-Z"]}]}' >plugins/up.json
expect "an ignored SIGCHLD" "OAK 1.5, 2.5" \
  "$(FERRY_PLUGIN_PATH=$PWD/plugins env --ignore-signal=CHLD "$ferry" convert oak.txt -q --to up)"

echo old >guarded.txt && chmod 640 guarded.txt
# Only root can give a file away, and not every file system has ACLs and attributes.
chown 1234:5678 guarded.txt 2>/dev/null || true
setfacl -m u:4321:r guarded.txt 2>/dev/null || true
setfattr -n user.origin -v here guarded.txt 2>/dev/null || true
guards() { stat -c '%u %g %a' guarded.txt && { getfattr -d -m - guarded.txt 2>/dev/null || true; }; }
before=$(guards)
"$ferry" convert oak.txt -o guarded.txt
expect "a replaced file's owner, mode and attributes" "$before Oak 1.5, 2.5" "$(guards) $(cat guarded.txt)"

clang -shared -fPIC "$root/Tests/failing_disk.c" -o failing_disk.so
failing() { FAILING_CALL=$1 LD_PRELOAD=$PWD/failing_disk.so status "$ferry" convert oak.txt "${@:2}"; }
expect "a failure of fsync" "1" "$(failing fsync -o out/old.txt)"
expect "a failure of close" "1 1 1" \
  "$(failing close -o out/old.txt) $(failing close -o out/new.txt) $(failing close --split --to gpx -o out)"
expect "the output after those" "old.txt old" "$(ls -A out) $(cat out/old.txt)"

mkdir sandbox && echo old >sandbox/granted.txt && chmod 555 sandbox
# Root may write anywhere, unless it gives that up.
unprivileged=()
[ "$(id -u)" != 0 ] || unprivileged=(setpriv --bounding-set=-dac_override --inh-caps=-dac_override)
expect "a new file in a read-only folder" "1" "$(status "${unprivileged[@]}" "$ferry" convert oak.txt -o sandbox/new.txt)"
"${unprivileged[@]}" "$ferry" convert oak.txt -o sandbox/granted.txt
expect "a writable file in it" "granted.txt Oak 1.5, 2.5" "$(ls -A sandbox) $(cat sandbox/granted.txt)"
chmod 755 sandbox

# A background job inherits an ignored SIGINT, and one under nohup an ignored SIGHUP.
ulimit -c 0
interrupt() { # SIGNAL:STATUS ARGUMENT...
  env --default-signal "$ferry" convert long.gpx long.gpx long.gpx "${@:2}" 2>/dev/null &
  until [[ $(ls -l /proc/$!/fd 2>&1) == *"$PWD/out/"* ]] || ! kill -0 $! 2>/dev/null; do sleep 0.01; done
  kill -s "${1%:*}" $!
  wait $! 2>/dev/null && result=0 || result=$?
  expect "SIG${1%:*}" "${1#*:} old.txt old" "$result $(ls -A out) $(cat out/old.txt)"
}
for signal in INT:130 TERM:143 HUP:129 QUIT:131 USR1:138 PROF:155 KILL:137; do
  interrupt $signal -o out/old.txt
  interrupt $signal --split --to gpx -o out
done

# util-linux's script lends a terminal.
if script --version >/dev/null 2>&1; then
  screen=$(TERM=xterm script -qec "timeout --foreground 2 '$ferry' convert long.gpx long.gpx long.gpx -o /dev/null --to txt" /dev/null </dev/null || true)
  expect "a progress bar" "yes" "$([[ $screen == *'] '*'%'*$'\r\033[K'* ]] && echo yes)"
  printf 'a\033[2Jb' >escape.txt
  expect "control characters" "a [2Jb" "$(script -qec "'$ferry' convert escape.txt --to txt" /dev/null </dev/null)"
fi

finish process
