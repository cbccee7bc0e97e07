package dev.weir.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** A command's result, in a form for people and a form for programs. */
public interface CommandOutput {
    List<String> lines();

    /** Maps, lists, strings, numbers and booleans. */
    Object json();

    default void print(OutputFormat format, OutputStream out) {
        try {
            if (format == OutputFormat.JSON) {
                var json = new JsonLines(out);
                json.write(json());
                json.flush();
            } else {
                out.write((String.join("\n", lines()) + "\n").getBytes(UTF_8));
            }
        } catch (IOException e) {
            throw OutputClosed.orFailure(e);
        }
    }
}
