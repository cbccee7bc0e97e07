package dev.weir.systemtests;

import dev.weir.harness.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Real events, one JSON object a line. The file beside them gives the credit. */
final class Earthquakes {
    static final Path FILE = Checkout.root().resolve("examples/data/earthquakes.jsonl");

    private Earthquakes() {}

    static String text() throws IOException {
        return Files.readString(FILE);
    }

    static List<String> lines() throws IOException {
        return Files.readAllLines(FILE);
    }
}
