package dev.weir.cluster.calls;

import dev.weir.broker.catalog.CoordinatorSlots;
import dev.weir.broker.stored.FieldReader;
import dev.weir.broker.stored.FieldWriter;
import dev.weir.broker.transaction.link.EnrolmentRequest;
import dev.weir.broker.transaction.link.EnrolmentResult;
import dev.weir.broker.transaction.link.TransactionEnroller;
import dev.weir.broker.transaction.link.TransactionParticipants;
import dev.weir.cluster.peer.FieldPayloads;
import dev.weir.cluster.peer.PeerCall;
import dev.weir.cluster.peer.PeerPayload;
import dev.weir.cluster.view.ClusterView;
import dev.weir.log.LaneId;
import dev.weir.log.transaction.ProducerIdentity;
import dev.weir.log.transaction.TransactionNumber;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.function.Consumer;
import org.apache.kafka.common.protocol.Errors;

/** Asks a transaction's coordinator, on whichever node it is. */
public record ClusterEnroller(TransactionEnroller local, LeaderClient leaders) implements TransactionEnroller {
    /** Enough to see a handover through. */
    private static final Duration PATIENCE = Duration.ofMillis(500);

    public ClusterEnroller {
        leaders.network().serve(PeerCall.ENROL, (caller, request, responder) -> {
            FieldReader in = FieldPayloads.read(request);
            var enrolment = new EnrolmentRequest(
                    in.string(), new ProducerIdentity(in.int64(), in.int16()), readParticipants(in), in.int8() != 0);
            local.enrol(
                    enrolment,
                    enrolled -> responder.reply(FieldPayloads.write(out -> write(
                            out.int16(enrolled.error().code())
                                    .int64(enrolled.number().value()),
                            enrolled.participants()))));
        });
    }

    @Override
    public void enrol(EnrolmentRequest enrolment, Consumer<EnrolmentResult> done) {
        ClusterView view = leaders.view().get();
        LaneId lane = view.layout().laneOfSlot().get(CoordinatorSlots.of(enrolment.transactionalId()));
        if (view.lane(lane).leader() == leaders.network().self()) {
            local.enrol(enrolment, done);
            return;
        }
        PeerPayload request = FieldPayloads.write(out -> {
            out.string(enrolment.transactionalId())
                    .int64(enrolment.producer().id())
                    .int16(enrolment.producer().epoch());
            write(out, enrolment.participants()).int8(FieldPayloads.flag(enrolment.adds()));
        });
        LeaderClient.whenAnswered(leaders.call(lane, PeerCall.ENROL, request, PATIENCE), (answer, reason) -> {
            if (answer == null) {
                done.accept(EnrolmentResult.refused(Errors.COORDINATOR_NOT_AVAILABLE));
            } else {
                FieldReader in = FieldPayloads.read(answer);
                done.accept(new EnrolmentResult(
                        Errors.forCode(in.int16()), new TransactionNumber(in.int64()), readParticipants(in)));
            }
        });
    }

    static FieldWriter write(FieldWriter out, TransactionParticipants participants) {
        return out.list(participants.partitions(), FieldWriter::partition)
                .list(participants.groups(), FieldWriter::string);
    }

    static TransactionParticipants readParticipants(FieldReader in) {
        return new TransactionParticipants(
                new LinkedHashSet<>(in.list(FieldReader::partition)),
                new LinkedHashSet<>(in.list(FieldReader::string)));
    }
}
