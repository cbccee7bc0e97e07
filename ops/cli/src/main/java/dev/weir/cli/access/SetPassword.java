package dev.weir.cli.access;

import dev.weir.admin.AccessAdmin;
import dev.weir.cli.client.ClientCommand;
import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.Terminal;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Gives a user one password for both SCRAM mechanisms.  */
abstract class SetPassword extends ClientCommand {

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
        var access = new AccessAdmin(cluster.session());
        check(access.users().containsKey(name));
        String password = given == null ? terminal.readSecret("Password for " + name) : given;
        if (password.isEmpty()) {
            throw CommandFailure.usage("The password is empty. Give it on standard input, or in --new-password");
        }
        access.setPassword(name, password);
        print(ListUsers.table(Map.of(name, AccessAdmin.MECHANISMS)));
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
                throw AccessAdmin.noSuchUser(name);
            }
        }
    }
}
