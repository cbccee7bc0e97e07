package dev.weir.cli.produce;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Picks one scalar out of a line of JSON, and checks the rest of the line on the way. */
final class JsonField {
    private static final JsonFactory JSON = new JsonFactory();

    private JsonField() {}

    /**
     * Returns a string's content, a number or boolean as written, or null for JSON's null.
     *
     * @param path field names or array positions, joined by dots
     */
    static @Nullable String read(byte[] line, String path) throws BadLine {
        try (JsonParser parser = JSON.createParser(line)) {
            return read(parser, path);
        } catch (IOException e) {
            String where = e instanceof JsonProcessingException json && json.getLocation() != null
                    ? " near column " + json.getLocation().getColumnNr()
                    : "";
            throw new BadLine("not valid JSON" + where + "; each line must be one whole JSON value in UTF-8");
        }
    }

    private static @Nullable String read(JsonParser parser, String path) throws IOException, BadLine {
        boolean found = false;
        String text = null;
        do {
            JsonToken token = parser.nextToken();
            if (token != null && token.isScalarValue() && isAt(parser.getParsingContext(), path, path.length())) {
                found = true;
                text = token == JsonToken.VALUE_NULL ? null : parser.getText();
            }
        } while (!parser.getParsingContext().inRoot());
        if (parser.nextToken() != null) {
            throw new BadLine("more than one JSON value; put each on a line of its own");
        }
        if (!found) {
            throw new BadLine("no string or number at field '" + path + "'");
        }
        return text;
    }

    /** Matches from the innermost name outwards, so a name that itself has dots is found too. */
    private static boolean isAt(JsonStreamContext context, String path, int pathEnd) {
        if (context.inRoot()) {
            return pathEnd == -1;
        }
        String name = context.inArray() ? Integer.toString(context.getCurrentIndex()) : context.getCurrentName();
        int start = pathEnd - name.length();
        return path.startsWith(name, start)
                && (start == 0 || path.charAt(start - 1) == '.')
                && isAt(context.getParent(), path, start - 1);
    }
}
