package dev.weir.bloblang;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class ChangelogsTest {
    private static Object document(Random random, int depth) {
        int kind = random.nextInt(depth == 0 ? 2 : 4);
        if (kind < 2) {
            return kind == 0 ? (Object) (long) random.nextInt(3) : "s" + random.nextInt(2);
        }
        Map<String, Object> parts = new TreeMap<>();
        random.ints(random.nextInt(5), 0, 4).forEach(key -> parts.put("k" + key, document(random, depth - 1)));
        return kind == 2 ? parts : List.copyOf(parts.values());
    }

    /** As text, with the elements of each array sorted. */
    private static String unordered(Object value) {
        if (value instanceof Map<?, ?> object) {
            return object.entrySet().stream()
                            .map(entry -> entry.getKey() + ":" + unordered(entry.getValue()))
                            .sorted()
                            .toList()
                    + "o";
        }
        return value instanceof List<?> array
                ? array.stream().map(ChangelogsTest::unordered).sorted().toList() + "a"
                : value.toString();
    }

    @Test
    void aPatchLeadsToTheOtherValueApartFromTheOrderOfArrays() {
        Random random = new Random(1);
        for (int round = 0; round < 1000; round++) {
            Object after = document(random, 3);
            String mapping = "let a = %s\nroot = $a.patch($a.diff(%s))"
                    .formatted(Json.toText(Json.write(document(random, 3))), Json.toText(Json.write(after)));
            assertThat(unordered(Mapping.compile(mapping).query(List.of(), 0)))
                    .as(mapping)
                    .isEqualTo(unordered(after));
        }
    }
}
