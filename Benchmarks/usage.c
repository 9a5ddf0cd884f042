/* Runs a command, and prints its CPU seconds and its peak memory in KiB. A child's peak starts at its parent's, so
 * the parent must be as small as this one. */
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
    if (argc < 2) return 2;
    pid_t child = fork();
    if (child == 0) return execvp(argv[1], argv + 1), perror(argv[1]), 127;
    int status;
    struct rusage used;
    if (wait4(child, &status, 0, &used) != child) return 1;
    double seconds = used.ru_utime.tv_sec + used.ru_stime.tv_sec + (used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e6;
    printf("%f %ld\n", seconds, used.ru_maxrss);
    return status != 0;
}
