package dev.weir.broker.lag;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.lag.LagReport;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class SharedReportsTest {
    @Test
    void thoseWhoAskDuringOneReportShareTheNextWhateverBecameOfIt() {
        List<CompletableFuture<LagReport>> begun = new ArrayList<>();
        SharedReports reports = new SharedReports(() -> {
            begun.add(new CompletableFuture<>());
            return begun.get(begun.size() - 1);
        });
        var first = reports.get();
        var later = List.of(reports.get(), reports.get());
        assertThat(begun).hasSize(1);

        begun.get(0).completeExceptionally(new IllegalStateException());
        assertThat(first).isCompletedExceptionally();
        assertThat(later).noneMatch(CompletableFuture::isDone);

        LagReport report = new LagReport(List.of(), List.of(), List.of("second"));
        begun.get(1).complete(report);
        assertThat(later).map(CompletableFuture::join).containsExactly(report, report);
        assertThat(begun).hasSize(2);
    }
}
