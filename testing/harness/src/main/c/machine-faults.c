/* Preloaded into a node, to shift its wall clock and hang its disk as MachineFaults asks. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

/* The control file, in the machine's byte order. */
struct faults {
    int64_t clock_shift_seconds;
    int64_t disk_hangs;
};

static struct faults none;
static volatile struct faults *faults = &none;
static char data_directory[PATH_MAX + 8];

#define REAL(name) \
    static __typeof__(name) *real; \
    if (!real) real = dlsym(RTLD_NEXT, #name)

__attribute__((constructor)) static void map_control_file(void) {
    const char *given = getenv("NODE_DIRECTORY");
    char directory[PATH_MAX], control[PATH_MAX + 16];
    if (!given || !realpath(given, directory)) return;
    snprintf(data_directory, sizeof data_directory, "%s/data/", directory);
    snprintf(control, sizeof control, "%s/machine-faults", directory);
    int fd = open(control, O_RDWR | O_CREAT, 0600);
    if (fd < 0 || ftruncate(fd, sizeof none) != 0) abort();
    faults = mmap(NULL, sizeof none, PROT_READ, MAP_SHARED, fd, 0);
    if (faults == MAP_FAILED) abort();
    close(fd);
}

static void wait_for_disk(int fd) {
    if (!faults->disk_hangs) return;
    char link[32], path[PATH_MAX] = {0};
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    if (readlink(link, path, sizeof path - 1) < 0 || strncmp(path, data_directory, strlen(data_directory)) != 0) return;
    while (faults->disk_hangs) usleep(5000);
}

int clock_gettime(clockid_t clock, struct timespec *now) {
    REAL(clock_gettime);
    int result = real(clock, now);
    if (result == 0 && clock == CLOCK_REALTIME) now->tv_sec += faults->clock_shift_seconds;
    return result;
}

int fsync(int fd) {
    REAL(fsync);
    wait_for_disk(fd);
    return real(fd);
}

int fdatasync(int fd) {
    REAL(fdatasync);
    wait_for_disk(fd);
    return real(fd);
}

ssize_t pread64(int fd, void *into, size_t length, off64_t position) {
    REAL(pread64);
    wait_for_disk(fd);
    return real(fd, into, length, position);
}

ssize_t pwrite64(int fd, const void *bytes, size_t length, off64_t position) {
    REAL(pwrite64);
    wait_for_disk(fd);
    return real(fd, bytes, length, position);
}
