package dev.weir.pipeline.processors;

import dev.weir.bloblang.compression.Codecs;
import dev.weir.bloblang.compression.Codecs.Algorithm;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Type;
import java.util.List;

/** The processors that compress and decompress each message. */
final class CompressionProcessors {
    private static final Field<Algorithm> ALGORITHM = Field.required(
            "algorithm", Type.choice(Algorithm.class), "`snappy` is the block format, and `lz4` the frame format.");
    private static final Field<Integer> LEVEL = Field.withDefault(
            "level",
            Type.integer(-1, 9),
            "-1",
            "From 0 to 9, or -1 for the default. `snappy` and `lz4` have no levels.");

    static final Component COMPRESS = Component.processor(
            "compress",
            "Compresses each message.",
            Type.block(ALGORITHM, LEVEL),
            (config, context) -> BatchSteps.flatMapping((batch, index) -> List.of(batch.get(index)
                    .withBytes(Codecs.compress(
                            config.get(ALGORITHM),
                            config.get(LEVEL),
                            batch.get(index).bytes())))));

    static final Component DECOMPRESS = Component.processor(
            "decompress",
            "Decompresses each message. One that is corrupt, or expands past the pipeline's byte budget, is flagged.",
            Type.block(ALGORITHM),
            (config, context) -> BatchSteps.flatMapping((batch, index) -> List.of(batch.get(index)
                    .withBytes(new MessageExpansion(context)
                            .decompress(config.get(ALGORITHM), batch.get(index).bytes())))));

    private CompressionProcessors() {}
}
