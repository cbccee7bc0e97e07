package dev.weir.pipeline.yaml;

/** Where something was written. Lines and columns count from 1, and are 0 where they do not apply. */
public record ConfigLocation(String file, int line, int column) {
    public static ConfigLocation of(String file) {
        return new ConfigLocation(file, 0, 0);
    }

    @Override
    public String toString() {
        return line == 0 ? file : file + ":" + line + ":" + column;
    }
}
