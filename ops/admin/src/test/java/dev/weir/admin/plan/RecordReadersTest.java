package dev.weir.admin.plan;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.TreeMap;
import org.apache.kafka.common.errors.TimeoutException;
import org.junit.jupiter.api.Test;

class RecordReadersTest {
    private static final RecordReaders NONE = new RecordReaders(new TreeMap<>(), false, List.of());
    private static final RecordReaders UNKNOWN = RecordReaders.unknown(new TimeoutException("No answer"));

    @Test
    void aPlanThatKnewItsReadersIsNotCarriedOutUnchecked() {
        var partial = new RecordReaders(new TreeMap<>(), null, List.of("A coordinator is down"));

        assertThatThrownBy(() -> NONE.requireNoWorse(UNKNOWN)).hasMessageContaining("cannot be checked now");
        assertThatThrownBy(() -> NONE.requireNoWorse(partial)).hasMessageEndingWith("A coordinator is down");
    }

    @Test
    void aPlanThatSaidItDidNotKnowCanBeCarriedOut() {
        assertThatCode(() -> UNKNOWN.requireNoWorse(UNKNOWN)).doesNotThrowAnyException();
    }
}
