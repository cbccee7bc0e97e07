package dev.weir.systemtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.bloblang.BloblangException;
import dev.weir.bloblang.Interpolation;
import dev.weir.bloblang.Mapping;
import java.util.regex.Pattern;

/** A Jazzer target: any text compiles, or is refused with a reason. */
public final class BloblangFuzz {
    /** A mapping may read files while it compiles. */
    private static final Pattern READS_FILES = Pattern.compile("import|from|file");

    private BloblangFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String source = new String(input, UTF_8);
        try {
            if (!READS_FILES.matcher(source).find()) {
                assertThat(source.contains("${!") ? Interpolation.compile(source) : Mapping.compile(source))
                        .isNotNull();
            }
        } catch (BloblangException refused) {
            assertThat(refused.reason()).isNotBlank();
        }
    }
}
