package dev.weir.cli.terminal;

import dev.weir.nodesettings.Endpoint;

/** Reads the options that take HOST:PORT. */
public final class AddressOptions {
    private AddressOptions() {}

    public static Endpoint parse(String option, String text) {
        try {
            return Endpoint.parse(text);
        } catch (IllegalArgumentException e) {
            throw CommandFailure.usage(option + ": " + e.getMessage());
        }
    }
}
