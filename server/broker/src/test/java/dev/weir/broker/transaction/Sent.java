package dev.weir.broker.transaction;

import dev.weir.broker.fakes.Call;
import dev.weir.log.sim.Simulation;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;

/** A request in the simulation, which can be sent again. Only the error of its answer is of interest. */
final class Sent<R extends ApiMessage> {
    private final Simulation sim;
    private final Supplier<Call<R>> send;
    private final Function<R, Errors> errorOf;
    private Call<R> call;

    Sent(Simulation sim, Supplier<Call<R>> send, Function<R, Errors> errorOf) {
        this.sim = sim;
        this.send = send;
        this.errorOf = errorOf;
        again();
    }

    Sent<R> again() {
        call = send.get();
        return this;
    }

    boolean isAnswered() {
        return call.isAnswered();
    }

    Errors error() {
        return errorOf.apply(call.response());
    }

    Errors settle() {
        sim.settle();
        return error();
    }
}
