package dev.weir.harness;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** One broker, which can be started, killed and started again on the same port and data. */
public final class BrokerProcess extends RunningProgram implements Brokers {
    private final int port;
    private Clients clients;

    public BrokerProcess(Program program, int port, Path logFile) {
        super(program, logFile);
        this.port = port;
        clients = new Clients(Ports.LOOPBACK + ":" + port);
    }

    public String bootstrapServers() {
        return Ports.LOOPBACK + ":" + port;
    }

    @Override
    public List<BrokerProcess> nodes() {
        return List.of(this);
    }

    @Override
    public Clients clients() {
        return clients;
    }

    /** For a broker that its usual clients could not reach. */
    public BrokerProcess reachedBy(Clients secured) {
        clients = secured;
        return this;
    }

    /** Returns once the port accepts connections. */
    @Override
    public void start() throws IOException, InterruptedException {
        launch();
        awaitPort();
    }

    void awaitPort() throws IOException, InterruptedException {
        awaitPort(port);
    }
}
