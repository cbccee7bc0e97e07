package dev.weir.cli.access;

import static java.util.Objects.requireNonNullElse;

import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.TableOutput;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AccessControlEntryFilter;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.Resource;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourcePatternFilter;
import org.apache.kafka.common.resource.ResourceType;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The parts of ACLs, which stand for every combination of what is given. In a filter, a part that is left out matches any. */
final class AclOptions {
    private static final Set<AclOperation> OPERATIONS = EnumSet.range(AclOperation.ALL, AclOperation.IDEMPOTENT_WRITE);

    @Option(
            names = "--allow",
            order = 1,
            paramLabel = "USER",
            description = "A user to allow, or * for all; may be repeated.")
    List<String> allowed = new ArrayList<>();

    @Option(
            names = "--deny",
            order = 2,
            paramLabel = "USER",
            description = "A user to deny, which outweighs any --allow.")
    List<String> denied = new ArrayList<>();

    @Option(
            names = {"-o", "--operation"},
            order = 3,
            split = ",",
            paramLabel = "OPERATION",
            description =
                    "all, read, write, create, delete, alter, describe, describe_configs, alter_configs, cluster_action or idempotent_write.")
    List<String> operationWords = new ArrayList<>();

    @Option(
            names = {"-t", "--topic"},
            order = 4,
            paramLabel = "NAME",
            description = "A topic, or * for all.")
    List<String> topics = new ArrayList<>();

    @Option(
            names = {"-g", "--group"},
            order = 5,
            paramLabel = "NAME",
            description = "A group, or * for all.")
    List<String> groups = new ArrayList<>();

    @Option(
            names = "--transactional-id",
            order = 6,
            paramLabel = "NAME",
            description = "A transactional id, or * for all.")
    List<String> transactionalIds = new ArrayList<>();

    @Option(names = "--cluster", order = 7, description = "The cluster itself.")
    boolean cluster;

    @Option(names = "--prefixed", order = 8, description = "The names are prefixes.")
    boolean prefixed;

    @Option(
            names = "--host",
            order = 9,
            paramLabel = "ADDRESS",
            description = "The client's IP address (default: any).")
    @Nullable
    String host;

    boolean namesNothing() {
        return allowed.isEmpty()
                && denied.isEmpty()
                && operationWords.isEmpty()
                && resources().isEmpty()
                && host == null;
    }

    List<AclBinding> bindings() {
        if ((allowed.isEmpty() && denied.isEmpty())
                || operationWords.isEmpty()
                || resources().isEmpty()) {
            throw CommandFailure.usage(
                    "An ACL needs --allow or --deny, --operation, and one of --topic, --group, --transactional-id and --cluster");
        }
        if (host != null && !host.matches("\\*|\\d+(\\.\\d+){3}|[\\p{XDigit}.]*:[\\p{XDigit}:.]*")) {
            throw CommandFailure.usage("--host needs one IP address, not '" + host + "'");
        }
        return filters().stream()
                .map(filter -> {
                    ResourcePatternFilter resource = filter.patternFilter();
                    AccessControlEntryFilter entry = filter.entryFilter();
                    return new AclBinding(
                            new ResourcePattern(resource.resourceType(), resource.name(), resource.patternType()),
                            new AccessControlEntry(
                                    entry.principal(),
                                    requireNonNullElse(host, "*"),
                                    entry.operation(),
                                    entry.permissionType()));
                })
                .toList();
    }

    List<AclBindingFilter> filters() {
        List<ResourcePatternFilter> resources = resources().isEmpty()
                ? List.of(new ResourcePatternFilter(
                        ResourceType.ANY, null, prefixed ? PatternType.PREFIXED : PatternType.ANY))
                : resources();
        List<AclOperation> operations = operationWords.isEmpty()
                ? List.of(AclOperation.ANY)
                : operationWords.stream().map(AclOptions::operation).toList();
        return resources.stream()
                .flatMap(resource ->
                        operations.stream().flatMap(this::entries).map(entry -> new AclBindingFilter(resource, entry)))
                .distinct()
                .toList();
    }

    private Stream<AccessControlEntryFilter> entries(AclOperation operation) {
        if (allowed.isEmpty() && denied.isEmpty()) {
            return Stream.of(new AccessControlEntryFilter(null, host, operation, AclPermissionType.ANY));
        }
        return Stream.concat(
                allowed.stream()
                        .map(user -> new AccessControlEntryFilter(
                                principal(user), host, operation, AclPermissionType.ALLOW)),
                denied.stream()
                        .map(user -> new AccessControlEntryFilter(
                                principal(user), host, operation, AclPermissionType.DENY)));
    }

    private List<ResourcePatternFilter> resources() {
        PatternType pattern = prefixed ? PatternType.PREFIXED : PatternType.LITERAL;
        List<ResourcePatternFilter> resources = new ArrayList<>();
        topics.forEach(name -> resources.add(new ResourcePatternFilter(ResourceType.TOPIC, name, pattern)));
        groups.forEach(name -> resources.add(new ResourcePatternFilter(ResourceType.GROUP, name, pattern)));
        transactionalIds.forEach(
                name -> resources.add(new ResourcePatternFilter(ResourceType.TRANSACTIONAL_ID, name, pattern)));
        if (cluster) {
            resources.add(new ResourcePatternFilter(ResourceType.CLUSTER, Resource.CLUSTER_NAME, PatternType.LITERAL));
        }
        return resources;
    }

    private static String principal(String user) {
        if (user.isEmpty()) {
            throw CommandFailure.usage("--allow and --deny need a user's name");
        }
        return user.startsWith("User:") ? user : "User:" + user;
    }

    private static AclOperation operation(String word) {
        AclOperation operation = AclOperation.fromString(word.replace('-', '_'));
        if (!OPERATIONS.contains(operation)) {
            throw CommandFailure.usage("'" + word + "' is no operation; choose from "
                    + OPERATIONS.stream().map(TableOutput::word).collect(Collectors.joining(", ")));
        }
        return operation;
    }
}
