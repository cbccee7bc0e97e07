package dev.weir.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.console.http.ConsoleUser;
import dev.weir.console.source.RecordSchemas;
import dev.weir.http.HttpRefusal;
import dev.weir.registry.RegistryApi;
import dev.weir.registry.RegistryRequest;
import dev.weir.schemas.InvalidSchema;
import dev.weir.schemas.JsonForm;
import dev.weir.schemas.RecordMismatch;
import dev.weir.schemas.SchemaFormat;
import dev.weir.schemas.WireFormat;
import dev.weir.schemas.client.RegisteredSchema;
import dev.weir.schemas.client.RegistryClient;
import dev.weir.schemas.client.RegistryFailure;
import dev.weir.schemas.client.RegistryRecords;
import dev.weir.schemas.client.RegistryTransport;
import dev.weir.schemas.client.SubjectVersion;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.eclipse.jetty.util.UrlEncoded;

/** Decodes records for one request of the console. It asks the registry as the caller, so the caller's ACLs apply. */
final class ConsoleSchemas implements RecordSchemas {
    /** Any binary key may look as if it had an id, and each unknown one costs a call to another node. */
    private static final int MAX_UNKNOWN_IDS = 100;

    private final RegistryRecords records;
    private final Consumer<String> problems;
    private final Set<Integer> unusableIds = new HashSet<>();
    private boolean hasGivenUp;

    /** Its type keeps the caller's class from loading this one, whose libraries may be absent. */
    static RecordSchemas of(RegistryApi api, ConsoleUser caller, Consumer<String> problems) {
        return new ConsoleSchemas(api, caller, problems);
    }

    private ConsoleSchemas(RegistryApi api, ConsoleUser caller, Consumer<String> problems) {
        this.problems = problems;
        records = new RegistryRecords(
                new RegistryClient((method, target, body) -> {
                    String[] parts = target.split("\\?", 2);
                    List<String> path = Stream.of(parts[0].split("/", -1))
                            .skip(1)
                            .map(segment -> URLDecoder.decode(segment, UTF_8))
                            .toList();
                    Map<String, List<String>> query = parts.length == 1 ? Map.of() : UrlEncoded.decodeQuery(parts[1]);
                    RegistryApi.Reply reply =
                            api.answer(new RegistryRequest(method, path, query, body, caller.permissions()::allow));
                    return new RegistryTransport.Reply(reply.status(), reply.body());
                }),
                JsonForm.PLAIN);
    }

    @Override
    public Optional<Decoded> decode(byte[] record) {
        if (hasGivenUp || !WireFormat.hasPrefix(record)) {
            return Optional.empty();
        }
        int id = WireFormat.readId(ByteBuffer.wrap(record));
        try {
            return unusableIds.contains(id) ? Optional.empty() : Optional.of(new Decoded(id, jsonOf(record)));
        } catch (RecordMismatch otherBytes) {
            return Optional.empty();
        } catch (RegistryFailure | InvalidSchema failure) {
            unusableIds.add(id);
            boolean isDown = failure instanceof RegistryFailure call && call.status() >= 500;
            if (isDown || unusableIds.size() == MAX_UNKNOWN_IDS) {
                hasGivenUp = true;
                problems.accept("Some records are not decoded. "
                        + (isDown
                                ? failure.getMessage()
                                : "Too many begin with an id that the registry does not have"));
            }
            return Optional.empty();
        }
    }

    /** JSON is shown without being checked, since a schema's pattern can take any time to match. */
    private byte[] jsonOf(byte[] record) {
        RegisteredSchema schema = records.schemaOf(record);
        return schema.schema().format() == SchemaFormat.JSON
                ? Arrays.copyOfRange(record, WireFormat.PREFIX_BYTES, record.length)
                : schema.decode(record);
    }

    @Override
    public byte[] encode(String subject, byte[] json) {
        try {
            return records.bySubject(subject, SubjectVersion.LATEST).encode(json);
        } catch (RegistryFailure failure) {
            throw new HttpRefusal(failure.status(), String.valueOf(failure.getMessage()));
        } catch (RecordMismatch | InvalidSchema misfit) {
            throw HttpRefusal.badRequest(String.valueOf(misfit.getMessage()));
        }
    }
}
