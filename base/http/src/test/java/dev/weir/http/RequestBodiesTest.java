package dev.weir.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;
import org.eclipse.jetty.io.Content;
import org.junit.jupiter.api.Test;

class RequestBodiesTest {
    private static final int BUDGET_BYTES = 16 << 20;

    private final RequestBodies bodies = new RequestBodies(BUDGET_BYTES / 4, BUDGET_BYTES, "Full");

    private static Content.Source bodyOf(int bytes) {
        return Content.Source.from(ByteBuffer.allocate(bytes));
    }

    private void assertRefused(int bytes, int status) {
        try (RequestBodies.Share share = bodies.share()) {
            assertThatThrownBy(() -> share.read(bodyOf(bytes)).join())
                    .cause()
                    .isInstanceOfSatisfying(
                            HttpRefusal.class,
                            refusal -> assertThat(refusal.status()).isEqualTo(status));
        }
    }

    @Test
    void unansweredRequestsShareTheBudgetAndGiveItBack() throws Exception {
        assertRefused(BUDGET_BYTES / 4 + 1, 413);
        List<RequestBodies.Share> waiting =
                Stream.generate(bodies::share).limit(4).toList();
        for (RequestBodies.Share share : waiting) {
            assertThat(share.read(bodyOf(BUDGET_BYTES / 4)).join()).hasSize(BUDGET_BYTES / 4);
        }

        assertRefused(1, 503);

        waiting.get(0).close();
        assertThat(bodies.share().read(bodyOf(BUDGET_BYTES / 4)).join()).hasSize(BUDGET_BYTES / 4);
    }
}
