package dev.weir.harness;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Damages the files of a data directory, as a bad disk or a careless hand would. */
public final class FileDamage {
    private FileDamage() {}

    /** In order of their paths. A running node may delete any of them at any moment. */
    public static List<Path> filesIn(Path directory, String suffix) throws IOException {
        List<Path> found = new ArrayList<>();
        Files.walkFileTree(directory, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if (file.toString().endsWith(suffix)) {
                    found.add(file);
                }
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
                if (failure instanceof NoSuchFileException) {
                    return FileVisitResult.CONTINUE;
                }
                throw failure;
            }
        });
        return found.stream().sorted().toList();
    }

    /** The last place in such files that holds the text. */
    public static Place find(Path directory, String suffix, String text) throws IOException {
        Place last = null;
        for (Path file : filesIn(directory, suffix)) {
            int position = new String(Files.readAllBytes(file), StandardCharsets.ISO_8859_1).lastIndexOf(text);
            last = position < 0 ? last : new Place(file, position);
        }
        if (last == null) {
            throw new IllegalStateException("No " + suffix + " file of " + directory + " holds " + text);
        }
        return last;
    }

    /** Flips a bit, cuts the file or removes it, and says which. */
    public static String inflictOn(Path file, Random random) throws IOException {
        long size = Files.size(file);
        int kind = size == 0 ? 0 : random.nextInt(4);
        if (kind == 0) {
            Files.delete(file);
            return file + " removed";
        }
        // Most of a journal file is pre-written zeros, so places near the start are favoured.
        Place place = new Place(file, (long) Math.pow((double) size, Math.sqrt(random.nextDouble())) - 1);
        if (kind == 1) {
            place.cut();
            return place + " cut";
        }
        place.flip(random.nextInt(Byte.SIZE));
        return place + " flipped";
    }

    /** A byte of a file. */
    public record Place(Path file, long position) {
        public void flip(int bit) throws IOException {
            try (FileChannel open = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
                ByteBuffer one = ByteBuffer.allocate(1);
                open.read(one, position);
                open.write(one.put(0, (byte) (one.get(0) ^ (1 << bit))).clear(), position);
            }
        }

        /** The file then ends just before this byte. */
        public void cut() throws IOException {
            try (FileChannel open = FileChannel.open(file, StandardOpenOption.WRITE)) {
                open.truncate(position);
            }
        }
    }
}
