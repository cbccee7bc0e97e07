package dev.weir.cli.access;

import dev.weir.cli.client.Cluster;
import dev.weir.cli.terminal.Failure;
import dev.weir.cli.terminal.Table;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialAlteration;

/** What the user commands ask of a cluster. */
final class Users {
    private Users() {}

    /** Each user's mechanisms, by name. */
    static SortedMap<String, List<ScramMechanism>> all(Cluster cluster) {
        SortedMap<String, List<ScramMechanism>> users = new TreeMap<>();
        Cluster.await(cluster.admin().describeUserScramCredentials().all())
                .forEach((name, user) -> users.put(
                        name,
                        user.credentialInfos().stream()
                                .map(ScramCredentialInfo::mechanism)
                                .sorted()
                                .toList()));
        return users;
    }

    /** Apache Kafka takes one change for each user in a request. */
    static void alter(Cluster cluster, Stream<UserScramCredentialAlteration> changes) {
        changes.forEach(change -> Cluster.await(
                cluster.admin().alterUserScramCredentials(List.of(change)).all()));
    }

    static Table table(Map<String, List<ScramMechanism>> users) {
        Table table = new Table("user", "mechanisms");
        users.forEach((name, mechanisms) -> table.row(
                name, mechanisms.stream().map(ScramMechanism::mechanismName).toList()));
        return table;
    }

    static Failure noSuchUser(String name) {
        return Failure.of("User '" + name + "' does not exist");
    }
}
