package dev.weir.cli.access;

import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.TableOutput;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialAlteration;

/** What the user commands ask of a cluster. */
final class UserAdmin {
    private UserAdmin() {}

    /** Each user's mechanisms, by name. */
    static SortedMap<String, List<ScramMechanism>> all(ClusterClients cluster) {
        SortedMap<String, List<ScramMechanism>> users = new TreeMap<>();
        ClusterClients.await(cluster.admin().describeUserScramCredentials().all())
                .forEach((name, user) -> users.put(
                        name,
                        user.credentialInfos().stream()
                                .map(ScramCredentialInfo::mechanism)
                                .sorted()
                                .toList()));
        return users;
    }

    /** Apache Kafka takes one change for each user in a request. */
    static void alter(ClusterClients cluster, Stream<UserScramCredentialAlteration> changes) {
        changes.forEach(change -> ClusterClients.await(
                cluster.admin().alterUserScramCredentials(List.of(change)).all()));
    }

    static TableOutput table(Map<String, List<ScramMechanism>> users) {
        TableOutput table = new TableOutput("user", "mechanisms");
        users.forEach((name, mechanisms) -> table.row(
                name, mechanisms.stream().map(ScramMechanism::mechanismName).toList()));
        return table;
    }

    static CommandFailure noSuchUser(String name) {
        return CommandFailure.of("User '" + name + "' does not exist");
    }
}
