package dev.weir.schemas.client;

import dev.weir.schemas.InvalidSchema;
import dev.weir.schemas.JsonForm;
import dev.weir.schemas.ParsedSchema;
import dev.weir.schemas.SchemaText;
import dev.weir.schemas.WireFormat;
import dev.weir.schemas.parser.SchemaParser;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Decodes and encodes records with the schemas of a registry, and keeps those that it has parsed. Its methods throw
 * {@link RegistryFailure}, {@link InvalidSchema} and {@link RecordMismatch}. Safe to use from any thread.
 */
public final class RegistryRecords {
    /** Of the schemas' texts. Parsed, they take about twenty times as much. */
    private static final long MAX_CACHED_CHARS = 4 << 20;

    private static final int OVERHEAD_CHARS = 500;

    /** So that a topic full of an unknown id does not cost a request for each record. */
    private static final long REFUSAL_NANOS = Duration.ofSeconds(1).toNanos();

    private record Refusal(RuntimeException failure, long atNanos) {}

    private final RegistryClient client;
    private final JsonForm form;
    private final Map<Integer, RegisteredSchema> schemas = new ConcurrentHashMap<>();
    private final Map<Integer, Refusal> refusals = new HashMap<>();
    private long cachedChars;

    public RegistryRecords(RegistryClient client, JsonForm form) {
        this.client = client;
        this.form = form;
    }

    public byte[] decode(byte[] record) {
        return schemaOf(record).decode(record);
    }

    public RegisteredSchema schemaOf(byte[] record) {
        return byId(WireFormat.readId(ByteBuffer.wrap(record)));
    }

    public RegisteredSchema byId(int id) {
        RegisteredSchema known = schemas.get(id);
        return known != null ? known : load(id, () -> client.schemaById(id));
    }

    /** Asks the registry each time, since a subject changes. The version may be {@link SubjectVersion#LATEST}. */
    public RegisteredSchema bySubject(String subject, int version) {
        SubjectVersion found = client.version(subject, version);
        synchronized (this) {
            refusals.remove(found.id());
            return load(found.id(), found::schema);
        }
    }

    /** One at a time, so that threads that meet a new id together make one request. */
    private synchronized RegisteredSchema load(int id, Supplier<SchemaText> source) {
        RegisteredSchema known = schemas.get(id);
        Refusal refusal = refusals.get(id);
        if (known != null) {
            return known;
        } else if (refusal != null && System.nanoTime() - refusal.atNanos() < REFUSAL_NANOS) {
            throw refusal.failure();
        } else if (cachedChars > MAX_CACHED_CHARS) {
            schemas.clear();
            refusals.clear();
            cachedChars = 0;
        }
        cachedChars += refusal == null ? OVERHEAD_CHARS : 0;
        try {
            ParsedSchema parsed =
                    SchemaParser.parse(counted(source.get()), reference -> counted(client.referenced(reference)));
            RegisteredSchema schema = new RegisteredSchema(id, parsed, form);
            schemas.put(id, schema);
            return schema;
        } catch (RegistryFailure | InvalidSchema failure) {
            if (!(failure instanceof RegistryFailure call && call.isRetriable())) {
                refusals.put(id, new Refusal(failure, System.nanoTime()));
            }
            throw failure;
        }
    }

    private synchronized SchemaText counted(SchemaText schema) {
        cachedChars += schema.text().length();
        return schema;
    }
}
