package dev.weir.pipeline.api;

/** A password, token or key. Printing it shows nothing of it. */
public final class Secret {
    private final String text;

    Secret(String text) {
        this.text = text;
    }

    public String reveal() {
        return text;
    }

    @Override
    public String toString() {
        return "***";
    }
}
