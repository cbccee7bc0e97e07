package dev.weir.connectors.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ReceiveBudgetTest {
    private final ReceiveBudget budget = new ReceiveBudget(1000);

    @Test
    void largeResponsesAreReadOneBatchAtATime() {
        ReceiveBudget.Share first = budget.share();
        ReceiveBudget.Share second = budget.share();
        ReceiveBudget.Share third = budget.share();

        assertThat(first.take(300) && second.take(200)).isTrue();
        assertThat(List.of(first.room(), second.room())).allMatch(CompletableFuture::isDone);

        assertThat(second.take(100) && third.take(300) && first.take(700)).isTrue();
        assertThat(first.room()).isDone();
        assertThat(List.of(second.room(), third.room())).noneMatch(CompletableFuture::isDone);
        assertThat(first.take(1)).isFalse();

        first.close();
        assertThat(second.room()).isDone();
        assertThat(third.room()).isNotDone();

        second.close();
        assertThat(third.room()).isDone();
    }
}
