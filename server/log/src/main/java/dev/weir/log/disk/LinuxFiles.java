package dev.weir.log.disk;

import com.sun.jna.LastErrorException;
import com.sun.jna.Native;
import com.sun.jna.Platform;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** Two calls of Linux's that the JDK lacks. */
final class LinuxFiles {
    private static final int O_RDONLY = 0;
    private static final int O_WRONLY = 1;
    private static final int POSIX_FADV_WILLNEED = 3;
    private static final int FALLOC_FL_KEEP_SIZE = 1;
    private static final int FALLOC_FL_PUNCH_HOLE = 2;
    private static final @Nullable String WHY_UNAVAILABLE = link();

    private LinuxFiles() {}

    static void requireAvailable() throws IOException {
        if (WHY_UNAVAILABLE != null) {
            throw new IOException(WHY_UNAVAILABLE);
        }
    }

    /** The kernel reads ahead by itself only for a reader that does not skip. */
    static void readAhead(Path file, List<ByteRange> ranges) throws IOException {
        forEach(
                file,
                O_RDONLY,
                ranges,
                (range, descriptor) ->
                        posix_fadvise(descriptor, range.position(), range.length(), POSIX_FADV_WILLNEED));
    }

    static void punchHoles(Path file, List<ByteRange> ranges) throws IOException {
        forEach(
                file,
                O_WRONLY,
                ranges,
                (range, descriptor) -> fallocate(
                        descriptor, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, range.position(), range.length()));
    }

    private static void forEach(Path file, int flags, List<ByteRange> ranges, ObjIntConsumer<ByteRange> call)
            throws IOException {
        requireAvailable();
        try {
            int descriptor = open(file.toString(), flags);
            try {
                ranges.forEach(range -> call.accept(range, descriptor));
            } finally {
                close(descriptor);
            }
        } catch (LastErrorException failure) {
            throw new IOException(file + ": " + failure.getMessage(), failure);
        }
    }

    private static @Nullable String link() {
        if (!Platform.isLinux() || !Platform.is64Bit()) {
            return "this is not 64-bit Linux";
        }
        try {
            Native.register(LinuxFiles.class, Platform.C_LIBRARY_NAME);
            return null;
        } catch (LinkageError failure) {
            return failure.toString();
        }
    }

    private static native int open(String path, int flags) throws LastErrorException;

    private static native int posix_fadvise(int descriptor, long position, long length, int advice);

    private static native int fallocate(int descriptor, int mode, long position, long length) throws LastErrorException;

    private static native int close(int descriptor);
}
