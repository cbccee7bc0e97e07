package dev.weir.cluster.calls;

import dev.weir.broker.catalog.Slots;
import dev.weir.broker.stored.FieldReader;
import dev.weir.broker.stored.FieldWriter;
import dev.weir.broker.transaction.link.Enrolled;
import dev.weir.broker.transaction.link.Enroller;
import dev.weir.broker.transaction.link.Enrolment;
import dev.weir.broker.transaction.link.Participants;
import dev.weir.cluster.peer.Fields;
import dev.weir.cluster.peer.Payload;
import dev.weir.cluster.peer.PeerCall;
import dev.weir.cluster.view.ClusterView;
import dev.weir.log.LaneId;
import dev.weir.log.transaction.ProducerIdentity;
import dev.weir.log.transaction.TransactionNumber;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.function.Consumer;
import org.apache.kafka.common.protocol.Errors;

/** Asks a transaction's coordinator, on whichever node it is. */
public record ClusterEnroller(Enroller local, Leaders leaders) implements Enroller {
    /** Enough to see a handover through. */
    private static final Duration PATIENCE = Duration.ofMillis(500);

    public ClusterEnroller {
        leaders.network().serve(PeerCall.ENROL, (caller, request, responder) -> {
            FieldReader in = Fields.read(request);
            var enrolment = new Enrolment(
                    in.string(), new ProducerIdentity(in.int64(), in.int16()), readParticipants(in), in.int8() != 0);
            local.enrol(
                    enrolment,
                    enrolled -> responder.reply(Fields.write(out -> write(
                            out.int16(enrolled.error().code())
                                    .int64(enrolled.number().value()),
                            enrolled.participants()))));
        });
    }

    @Override
    public void enrol(Enrolment enrolment, Consumer<Enrolled> done) {
        ClusterView view = leaders.view().get();
        LaneId lane = view.layout().laneOfSlot().get(Slots.of(enrolment.transactionalId()));
        if (view.lane(lane).leader() == leaders.network().self()) {
            local.enrol(enrolment, done);
            return;
        }
        Payload request = Fields.write(out -> {
            out.string(enrolment.transactionalId())
                    .int64(enrolment.producer().id())
                    .int16(enrolment.producer().epoch());
            write(out, enrolment.participants()).int8(Fields.flag(enrolment.adds()));
        });
        Leaders.then(leaders.call(lane, PeerCall.ENROL, request, PATIENCE), (answer, reason) -> {
            if (answer == null) {
                done.accept(Enrolled.refused(Errors.COORDINATOR_NOT_AVAILABLE));
            } else {
                FieldReader in = Fields.read(answer);
                done.accept(new Enrolled(
                        Errors.forCode(in.int16()), new TransactionNumber(in.int64()), readParticipants(in)));
            }
        });
    }

    static FieldWriter write(FieldWriter out, Participants participants) {
        return out.list(participants.partitions(), FieldWriter::partition)
                .list(participants.groups(), FieldWriter::string);
    }

    static Participants readParticipants(FieldReader in) {
        return new Participants(
                new LinkedHashSet<>(in.list(FieldReader::partition)),
                new LinkedHashSet<>(in.list(FieldReader::string)));
    }
}
