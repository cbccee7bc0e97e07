package dev.weir.cli.terminal;

/** The values of {@code --format}. */
public enum OutputFormat {
    TABLE,
    JSON
}
