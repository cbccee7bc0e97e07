package dev.weir.connectors.file;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import dev.weir.bloblang.BloblangException;
import dev.weir.bloblang.Json;
import dev.weir.pipeline.api.Message;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;

/** One message for each JSON document of a stream, or for each element of the arrays that it consists of. Numbers keep their digits. */
record JsonScanner(boolean opensArrays, SizeLimit limit) implements Scanner {
    @Override
    public void scan(InputStream in, Sink sink) throws IOException, InterruptedException {
        JsonFactory factory = JsonFactory.builder()
                // It would wait for four bytes of a live stream.
                .disable(JsonFactory.Feature.CHARSET_DETECTION)
                .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
                .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
                .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxStringLength((int) Math.min(limit.bytes(), Integer.MAX_VALUE))
                        .build())
                .build();
        try (JsonParser parser = factory.createParser(Scanner.withoutByteOrderMark(in))) {
            try {
                while (parser.nextToken() != null) {
                    if (!opensArrays) {
                        sink.accept(Message.of(new byte[0]).withStructured(Json.parse(copyValue(parser, factory))));
                    } else if (!parser.isExpectedStartArrayToken()) {
                        throw new IOException(lineOf(parser) + " has something other than an array");
                    } else {
                        while (parser.nextToken() != JsonToken.END_ARRAY) {
                            sink.accept(Message.of(copyValue(parser, factory)));
                        }
                    }
                }
            } catch (JsonProcessingException e) {
                throw new IOException(lineOf(parser) + " cannot be read as JSON: " + e.getOriginalMessage(), e);
            } catch (BloblangException e) {
                throw new IOException(lineOf(parser) + " ends a document that cannot be read: " + e.getMessage(), e);
            }
        }
    }

    private static String lineOf(JsonParser parser) {
        return "line " + parser.currentLocation().getLineNr();
    }

    private byte[] copyValue(JsonParser parser, JsonFactory factory) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator out = factory.createGenerator(bytes)) {
            do {
                if (parser.currentToken().isNumeric()) {
                    out.writeNumber(parser.getText());
                } else {
                    out.copyCurrentEvent(parser);
                }
                if ((long) bytes.size() + out.getOutputBuffered() > limit.bytes()) {
                    throw limit.exceededBy("the value at " + lineOf(parser));
                }
            } while (!out.getOutputContext().inRoot() && parser.nextToken() != null);
        }
        return bytes.toByteArray();
    }
}
