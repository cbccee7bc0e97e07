package dev.weir.connectors.file;

import dev.weir.bloblang.Regex;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;

/** Chooses a scanner by the name of the stream. */
record SwitchScanner(List<Case> cases) implements Scanner {
    record Case(Optional<Regex> name, Scanner scanner) {}

    @Override
    public Scanner forName(String name) throws IOException {
        for (Case next : cases) {
            if (next.name().map(pattern -> pattern.isFoundIn(name)).orElse(true)) {
                return next.scanner().forName(name);
            }
        }
        throw new IOException("no case of the switch scanner matches its name");
    }

    @Override
    public void scan(InputStream in, Sink sink) throws IOException, InterruptedException {
        forName("").scan(in, sink);
    }
}
