package dev.weir.nodesettings;

import java.io.IOException;
import java.io.StringReader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;

/** Passes an order or its answer between a command and a running node, through the node's data directory. Blocks. */
public final class RecoveryFiles {
    private RecoveryFiles() {}

    /** The reader sees all of it or nothing. */
    public static void put(Path file, Map<String, String> entries) throws IOException {
        Properties properties = new Properties();
        properties.putAll(entries);
        Path partial = file.resolveSibling(file.getFileName() + ".partial");
        try (Writer out = Files.newBufferedWriter(partial)) {
            properties.store(out, null);
        }
        Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    }

    /** Removes the file before it returns what was in it, so nothing is acted on twice. Empty if there is none. */
    public static Map<String, String> take(Path file) throws IOException {
        if (!Files.exists(file)) {
            return Map.of();
        }
        String text = Files.readString(file);
        Files.delete(file);
        Properties properties = new Properties();
        properties.load(new StringReader(text));
        return properties.stringPropertyNames().stream()
                .collect(Collectors.toMap(name -> name, properties::getProperty));
    }
}
