package dev.weir.broker.transaction;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.route.LaneScatter;
import dev.weir.broker.route.PartitionRoute;
import dev.weir.broker.route.PartitionRouter;
import dev.weir.broker.transaction.link.TransactionAborter;
import dev.weir.log.LaneId;
import dev.weir.log.ProposalOutcome;
import dev.weir.log.transaction.ProducerIdentity;
import dev.weir.log.transaction.TransactionDecision;
import dev.weir.log.transaction.TransactionMarker;
import dev.weir.log.transaction.TransactionNumber;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.common.message.WriteTxnMarkersRequestData;
import org.apache.kafka.common.message.WriteTxnMarkersRequestData.WritableTxnMarker;
import org.apache.kafka.common.message.WriteTxnMarkersResponseData;
import org.apache.kafka.common.message.WriteTxnMarkersResponseData.WritableTxnMarkerPartitionResult;
import org.apache.kafka.common.message.WriteTxnMarkersResponseData.WritableTxnMarkerResult;
import org.apache.kafka.common.message.WriteTxnMarkersResponseData.WritableTxnMarkerTopicResult;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.RecordBatch;

/**
 * WriteTxnMarkers 1-2, as an administrator sends it to abort a transaction. A marker in one partition alone would let the producer
 * commit the rest, so the coordinator aborts the whole. Only a transaction that no coordinator knows gets its marker from here.
 */
record WriteTxnMarkersHandler(PartitionRouter router, List<LaneId> coordinators, TransactionAborter aborter)
        implements ApiHandler<WriteTxnMarkersRequestData> {
    @Override
    public ApiSpec<WriteTxnMarkersRequestData> spec() {
        return ApiSpec.of(ApiKeys.WRITE_TXN_MARKERS, WriteTxnMarkersRequestData.class, 1, 2);
    }

    @Override
    public void handle(WriteTxnMarkersRequestData request, RequestExchange exchange) {
        var response = new WriteTxnMarkersResponseData();
        LaneScatter scatter = new LaneScatter();
        for (WritableTxnMarker marker : request.markers()) {
            var result = new WritableTxnMarkerResult().setProducerId(marker.producerId());
            response.markers().add(result);
            marker.topics().forEach(topic -> {
                var answers = new WritableTxnMarkerTopicResult().setName(topic.name());
                result.topics().add(answers);
                for (int index : topic.partitionIndexes()) {
                    var answer = new WritableTxnMarkerPartitionResult().setPartitionIndex(index);
                    answers.partitions().add(answer);
                    plan(marker, router.byName(topic.name(), index), answer, scatter);
                }
            });
        }
        scatter.send(() -> exchange.reply(response));
    }

    private void plan(
            WritableTxnMarker marker,
            PartitionRoute found,
            WritableTxnMarkerPartitionResult answer,
            LaneScatter scatter) {
        if (marker.transactionResult()) {
            // Only its coordinator may commit a transaction, and Weir's do not use this API.
            answer.setErrorCode(Errors.INVALID_REQUEST.code());
        } else if (found instanceof PartitionRoute.To route) {
            scatter.add(
                    route,
                    done -> abort(route, new ProducerIdentity(marker.producerId(), marker.producerEpoch()), error -> {
                        answer.setErrorCode(error.code());
                        done.run();
                    }));
        } else {
            answer.setErrorCode(((PartitionRoute.Refused) found).error().code());
        }
    }

    private void abort(PartitionRoute.To route, ProducerIdentity producer, Consumer<Errors> done) {
        Errors error = route.check(RecordBatch.NO_PARTITION_LEADER_EPOCH);
        if (error != Errors.NONE) {
            done.accept(error);
            return;
        }
        TransactionNumber number = route.log().openTransactionOf(producer);
        if (number == null) {
            boolean hasOtherEpoch = route.log().activeProducers().stream()
                    .anyMatch(active -> active.producer().id() == producer.id()
                            && !active.producer().equals(producer));
            done.accept(hasOtherEpoch ? Errors.INVALID_PRODUCER_EPOCH : Errors.NONE);
            return;
        }
        var marker = new TransactionMarker(producer, number, TransactionDecision.ABORT, 0);
        askCoordinators(0, marker, outcome -> {
            if (outcome == Errors.INVALID_PRODUCER_ID_MAPPING) {
                route.lane().loop().execute(() -> abortOrphan(route, marker, done));
            } else {
                done.accept(outcome);
            }
        });
    }

    private void askCoordinators(int from, TransactionMarker marker, Consumer<Errors> done) {
        aborter.abort(coordinators.get(from), marker.producer().id(), marker.number(), outcome -> {
            if (outcome == Errors.INVALID_PRODUCER_ID_MAPPING && from + 1 < coordinators.size()) {
                askCoordinators(from + 1, marker, done);
            } else {
                done.accept(outcome);
            }
        });
    }

    private static void abortOrphan(PartitionRoute.To route, TransactionMarker marker, Consumer<Errors> done) {
        Errors error = route.check(RecordBatch.NO_PARTITION_LEADER_EPOCH);
        if (error != Errors.NONE) {
            done.accept(error);
        } else if (!route.log().lacks(marker)) {
            // It has ended meanwhile, perhaps with a commit.
            done.accept(Errors.INVALID_TXN_STATE);
        } else {
            route.lane()
                    .endTransaction(
                            marker,
                            List.of(route.partition()),
                            outcome -> done.accept(
                                    outcome == ProposalOutcome.APPLIED ? Errors.NONE : Errors.NOT_LEADER_OR_FOLLOWER));
        }
    }
}
