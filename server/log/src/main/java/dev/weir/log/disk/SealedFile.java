package dev.weir.log.disk;

import static dev.weir.log.Invariants.invariant;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.function.Consumer;

/** A small file that is written whole and at once: header, body, and a CRC32C of both. */
public final class SealedFile {
    private SealedFile() {}

    /** Returns the size of the file. */
    public static int write(Disk disk, Path path, FileKind kind, int bodyBytes, Consumer<ByteBuffer> body)
            throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(FileKind.HEADER_BYTES + bodyBytes + Integer.BYTES);
        body.accept(bytes.put(kind.header()));
        bytes.putInt(Checksums.of(bytes, 0, bytes.position()));
        invariant(!bytes.hasRemaining(), "a sealed file's body is shorter than declared");
        disk.writeAtomically(path, bytes.flip());
        return bytes.limit();
    }

    /** Returns the body. */
    public static ByteBuffer read(Disk disk, Path path, FileKind kind) throws IOException {
        return bodyOf(disk.readAll(path), path, kind);
    }

    /** For such a file that has been read from elsewhere. The path is for messages. */
    public static ByteBuffer bodyOf(ByteBuffer bytes, Path path, FileKind kind) throws IOException {
        int end = bytes.limit() - Integer.BYTES;
        if (end < FileKind.HEADER_BYTES || bytes.getInt(end) != Checksums.of(bytes, 0, end)) {
            throw new DamagedFileException(path, Math.max(end, 0), "its checksum does not match its contents");
        }
        kind.checkSoundHeader(path, bytes);
        return bytes.limit(end).slice();
    }
}
