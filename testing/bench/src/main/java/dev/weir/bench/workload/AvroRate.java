package dev.weir.bench.workload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.weir.bench.report.Measurement;
import dev.weir.harness.Brokers;
import dev.weir.schemas.JsonForm;
import dev.weir.schemas.RecordCodec;
import dev.weir.schemas.SchemaFormat;
import dev.weir.schemas.parser.SchemaParser;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.io.JsonEncoder;

/** Turns Avro records into Avro's JSON, on one thread of this process. It needs no broker. */
public record AvroRate(boolean withWeir, Duration phase) implements Workload {
    private static final String SCHEMA = """
            {"type": "record", "name": "Quake", "fields": [
              {"name": "id", "type": "string"}, {"name": "mag", "type": "double"}, {"name": "place", "type": ["null", "string"]},
              {"name": "stations", "type": {"type": "array", "items": {"type": "record", "name": "Station", "fields": [
                {"name": "code", "type": "string"}, {"name": "arrival", "type": "long"}, {"name": "reviewed", "type": "boolean"}]}}}]}""";

    private interface Converter {
        byte[] toJson(byte[] record) throws IOException;
    }

    @Override
    public List<Measurement> run(Brokers unused) throws IOException {
        RecordCodec codec = SchemaParser.parse(SchemaFormat.AVRO, SCHEMA).codec(JsonForm.STANDARD);
        List<byte[]> records = IntStream.range(0, 1000)
                .mapToObj(n -> codec.fromJson(document(n).getBytes(UTF_8)))
                .toList();
        Converter converter = withWeir ? record -> codec.toJson(ByteBuffer.wrap(record)) : library();
        if (!new String(converter.toJson(records.get(7)), UTF_8).equals(document(7))) {
            throw new IllegalStateException("The result is wrong");
        }
        rate(converter, records);
        return List.of(new Measurement("records/s", rate(converter, records)));
    }

    /** It reuses all that the library lets it. */
    private static Converter library() throws IOException {
        Schema schema = new Schema.Parser().parse(SCHEMA);
        var reader = new GenericDatumReader<>(schema);
        var writer = new GenericDatumWriter<>(schema);
        var json = new ByteArrayOutputStream();
        BinaryDecoder in = DecoderFactory.get().binaryDecoder(new byte[0], null);
        JsonEncoder out = EncoderFactory.get().jsonEncoder(schema, json);
        return record -> {
            json.reset();
            writer.write(reader.read(null, DecoderFactory.get().binaryDecoder(record, in)), out);
            out.flush();
            return json.toByteArray();
        };
    }

    private double rate(Converter converter, List<byte[]> records) throws IOException {
        long startNanos = System.nanoTime();
        long count = 0;
        for (; System.nanoTime() - startNanos < phase.toNanos(); count += records.size()) {
            for (byte[] record : records) {
                if (converter.toJson(record).length < record.length) {
                    throw new IllegalStateException("The result is cut short");
                }
            }
        }
        return count / Stopwatch.secondsSince(startNanos);
    }

    private static String document(int n) {
        String stations = IntStream.range(0, 10)
                .mapToObj(
                        i -> "{\"code\":\"ST%03d\",\"arrival\":%d,\"reviewed\":true}".formatted(i, 1517363399000L + n))
                .collect(joining(","));
        return "{\"id\":\"ak%08d\",\"mag\":%d.5,\"place\":{\"string\":\"%d km north of here\"},\"stations\":[%s]}"
                .formatted(n, n % 7, n, stations);
    }
}
