package dev.weir.systemtests.connectors;

import dev.weir.harness.MessagingServer;
import dev.weir.harness.RestartableServer;
import java.util.List;
import java.util.Optional;

/** For the outputs to a {@link MessagingServer}, whose {@link #output} has the server's password in it. */
abstract class BrokerOutputContract extends OutputContract {
    abstract MessagingServer broker();

    @Override
    protected final Optional<RestartableServer> server() {
        return Optional.of(broker());
    }

    @Override
    protected final List<String> secrets() {
        return List.of(MessagingServer.PASSWORD);
    }

    @Override
    protected final Optional<String> outputWithWrongSecret() {
        return Optional.of(output().replace(MessagingServer.PASSWORD, WRONG_SECRET));
    }

    /** An interpolation that is this text for the bad samples, and {@link #name} for the others. */
    final String nameUnlessBad(String bad) {
        return "${! if this.bad { \"" + bad + "\" } else { \"" + name + "\" } }";
    }
}
