package dev.weir.connectors.file;

import dev.weir.bloblang.Json;
import dev.weir.bloblang.Regex;
import dev.weir.pipeline.api.Message;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;

/** Begins a message at each match of a pattern, such as the time that starts an entry of a log. */
record MatchScanner(Regex pattern, SizeLimit limit) implements Scanner {
    private static final int READ_BYTES = 64 * 1024;

    @Override
    public void scan(InputStream source, Sink sink) throws IOException, InterruptedException {
        InputStream in = new BufferedInputStream(Scanner.withoutByteOrderMark(source));
        ByteArrayOutputStream pending = new ByteArrayOutputStream();
        byte[] buffer = new byte[READ_BYTES];
        // A long message is searched again only once it has doubled, so that the time stays in proportion.
        long searchAt = 0;
        for (int read; (read = in.read(buffer)) >= 0; ) {
            pending.write(buffer, 0, read);
            if (pending.size() >= searchAt) {
                emitFinished(pending, sink);
                searchAt = pending.size() < READ_BYTES ? 0 : 2L * pending.size();
                if (pending.size() > limit.bytes() + READ_BYTES) {
                    throw limit.exceededBy("a message");
                }
            }
        }
        emitFinished(pending, sink);
        emit(pending.toByteArray(), sink);
    }

    /** Leaves what follows the last match, since more of it may come. */
    private void emitFinished(ByteArrayOutputStream pending, Sink sink) throws IOException, InterruptedException {
        String text = Json.toText(pending.toByteArray());
        int from = 0;
        for (int start : pattern.startsIn(text)) {
            emit(Json.toBytes(text.substring(from, start)), sink);
            from = start;
        }
        pending.reset();
        pending.writeBytes(Json.toBytes(text.substring(from)));
    }

    private void emit(byte[] content, Sink sink) throws IOException, InterruptedException {
        if (content.length > limit.bytes()) {
            throw limit.exceededBy("a message");
        } else if (content.length > 0) {
            sink.accept(Message.of(content));
        }
    }
}
