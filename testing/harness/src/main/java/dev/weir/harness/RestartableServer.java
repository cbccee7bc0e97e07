package dev.weir.harness;

import java.io.IOException;
import java.util.stream.Collectors;

/** A server that a test can kill, or freeze, and bring back on the same port with the same data. */
public interface RestartableServer {
    RunningProgram program();

    /** Starts it after a {@link #kill}, and returns once it admits clients. */
    void restart() throws IOException, InterruptedException;

    default void kill() throws IOException, InterruptedException {
        program().kill();
    }

    /** Stops it and its child processes, with their connections open. */
    default void pause() throws IOException, InterruptedException {
        program().pause();
        signalChildren("STOP");
    }

    default void resume() throws IOException, InterruptedException {
        signalChildren("CONT");
        program().resume();
    }

    private void signalChildren(String name) throws IOException, InterruptedException {
        String children = ProcessHandle.of(program().pid())
                .orElseThrow()
                .descendants()
                .map(child -> " " + child.pid())
                .collect(Collectors.joining());
        if (!children.isEmpty()) {
            // It fails for a child that has ended in the meantime, and still signals the others.
            Program.of("sh", "-c", "kill -" + name + children).run();
        }
    }
}
