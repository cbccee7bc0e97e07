package dev.weir.log.disk;

import java.nio.file.Path;

/**
 * Where some bytes lie in a journal file.
 *
 * @param fileId no other file of the lane ever has it, and later files mostly have higher ones
 */
public record FilePlace(Path file, long fileId, int position) {
    public FilePlace plus(int bytes) {
        return new FilePlace(file, fileId, position + bytes);
    }
}
