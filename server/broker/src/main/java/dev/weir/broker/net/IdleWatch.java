package dev.weir.broker.net;

import dev.weir.broker.api.ClientLogin;
import dev.weir.log.loop.Loop;
import dev.weir.nodesettings.LimitSettings;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Finds a connection that takes too long to log in, or that has fallen silent. It keeps one alarm. */
final class IdleWatch {
    private final Loop loop;
    private final Supplier<ConnectionRules> rules;
    private final ClientLogin login;
    private final BooleanSupplier isBeingServed;
    private final Consumer<String> close;
    private Loop.Alarm alarm;
    private long activeAtNanos;

    IdleWatch(
            Loop loop,
            Supplier<ConnectionRules> rules,
            ClientLogin login,
            BooleanSupplier isBeingServed,
            Consumer<String> close) {
        this.loop = loop;
        this.rules = rules;
        this.login = login;
        this.isBeingServed = isBeingServed;
        this.close = close;
        activeAtNanos = loop.nowNanos();
        alarm = loop.schedule(
                login.isComplete() ? rules.get().idleMillis() : rules.get().handshakeMillis(), this::check);
    }

    void recordActivity(long nowNanos) {
        activeAtNanos = nowNanos;
    }

    /** For when the rules have changed. A login that is under way keeps the time that it was given. */
    void recheck() {
        if (login.isComplete()) {
            alarm.cancel();
            check();
        }
    }

    private void check() {
        long idleMillis =
                isBeingServed.getAsBoolean() ? 0 : TimeUnit.NANOSECONDS.toMillis(loop.nowNanos() - activeAtNanos);
        if (!login.isComplete()) {
            close.accept("it did not complete TLS and SASL within " + LimitSettings.KAFKA_HANDSHAKE_TIMEOUT_MS);
        } else if (idleMillis >= rules.get().idleMillis()) {
            close.accept("it was idle for " + LimitSettings.KAFKA_CONNECTION_IDLE_MS);
        } else {
            alarm = loop.schedule(rules.get().idleMillis() - idleMillis, this::check);
        }
    }

    void stop() {
        alarm.cancel();
    }
}
