package dev.weir.systemtests;

import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.protocol.ApiKeys;

/** The API versions that a transactional client speaks: those of its protocol that are nearest to a target. */
record Dialect(boolean raisesEpochs, int target) {
    static final Dialect ORIGINAL = new Dialect(false, Short.MAX_VALUE);
    static final Dialect VERSION_2 = new Dialect(true, Short.MAX_VALUE);

    private static final Map<ApiKeys, Integer> FIRST_OF_VERSION_2 =
            Map.of(ApiKeys.PRODUCE, 12, ApiKeys.TXN_OFFSET_COMMIT, 5, ApiKeys.END_TXN, 5);

    /** Between them, these use every version of every API that a transactional producer sends. */
    static Stream<Dialect> all() {
        return Stream.concat(
                IntStream.rangeClosed(0, 11).mapToObj(target -> new Dialect(false, target)),
                Stream.of(new Dialect(true, 0), VERSION_2));
    }

    static Stream<Dialect> newestOfEach() {
        return Stream.of(ORIGINAL, VERSION_2);
    }

    int versionOf(ApiKeys api) {
        int oldest = api.oldestVersion();
        int newest = api.latestVersion(false);
        Integer boundary = FIRST_OF_VERSION_2.get(api);
        if (boundary != null) {
            oldest = raisesEpochs ? boundary : oldest;
            newest = raisesEpochs ? newest : boundary - 1;
        }
        return Math.max(oldest, Math.min(newest, target));
    }
}
