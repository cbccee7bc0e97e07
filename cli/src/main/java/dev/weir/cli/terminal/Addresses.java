package dev.weir.cli.terminal;

import dev.weir.nodesettings.Endpoint;

/** Reads the options that take HOST:PORT. */
public final class Addresses {
    private Addresses() {}

    public static Endpoint parse(String option, String text) {
        try {
            return Endpoint.parse(text);
        } catch (IllegalArgumentException e) {
            throw Failure.usage(option + ": " + e.getMessage());
        }
    }
}
