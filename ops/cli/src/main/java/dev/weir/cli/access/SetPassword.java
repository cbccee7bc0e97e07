package dev.weir.cli.access;

import dev.weir.cli.client.ClientCommand;
import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.Terminal;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Gives a user one password for both SCRAM mechanisms. It is hashed here, and never sent. */
abstract class SetPassword extends ClientCommand {
    private static final int ITERATIONS = 4096;
    private static final List<ScramMechanism> MECHANISMS =
            List.of(ScramMechanism.SCRAM_SHA_256, ScramMechanism.SCRAM_SHA_512);

    @Parameters(paramLabel = "NAME", description = "The user.")
    String name = "";

    @Option(
            names = "--new-password",
            paramLabel = "PASSWORD",
            description = "Its password. Without this, it is asked for, or read from standard input.")
    @Nullable
    String given;

    SetPassword(Terminal terminal) {
        super(terminal);
    }

    abstract void check(boolean exists);

    @Override
    protected void run(ClusterClients cluster) {
        check(UserAdmin.all(cluster).containsKey(name));
        String password = given == null ? terminal.readSecret("Password for " + name) : given;
        if (password.isEmpty()) {
            throw CommandFailure.usage("The password is empty. Give it on standard input, or in --new-password");
        }
        UserAdmin.alter(
                cluster,
                MECHANISMS.stream()
                        .map(mechanism -> new UserScramCredentialUpsertion(
                                name, new ScramCredentialInfo(mechanism, ITERATIONS), password)));
        print(UserAdmin.table(Map.of(name, MECHANISMS)));
    }

    @Command(
            name = "create",
            description = "Create a user. What it may do is set by 'weir acl'.",
            footer = {"  weir user create ada", "  weir user create billing < password.txt"})
    static final class Create extends SetPassword {
        Create(Terminal terminal) {
            super(terminal);
        }

        @Override
        void check(boolean exists) {
            if (exists) {
                throw CommandFailure.of("User '" + name + "' already exists; 'weir user update' changes its password");
            }
        }
    }

    @Command(name = "update", description = "Change a user's password.", footer = "  weir user update ada")
    static final class Update extends SetPassword {
        Update(Terminal terminal) {
            super(terminal);
        }

        @Override
        void check(boolean exists) {
            if (!exists) {
                throw UserAdmin.noSuchUser(name);
            }
        }
    }
}
