package dev.weir.registry;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import dev.weir.schemas.client.SubjectVersion;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.common.acl.AclOperation;

/** A soft delete hides a version, and leaves its id readable. A permanent one must follow it, and removes the version. */
record SubjectDeletion(SchemaStore store) {
    JsonNode subject(RegistryRequest request) {
        String subject = request.subject();
        request.require(AclOperation.DELETE, subject);
        return store.change(state -> {
            List<StoredVersion> all = SubjectQueries.existing(state, subject, true);
            List<StoredVersion> live = state.versions(subject, false);
            boolean permanent = request.flag("permanent");
            if (permanent && !live.isEmpty()) {
                throw RegistryError.SUBJECT_NOT_SOFT_DELETED.because(
                        "Subject '" + subject + "' must be deleted softly first");
            } else if (!permanent && live.isEmpty()) {
                throw RegistryError.SUBJECT_SOFT_DELETED.because(
                        "Subject '" + subject + "' was deleted softly. Set permanent=true to delete it for good");
            }
            List<StoredVersion> going = permanent ? all : live;
            List<SchemaRecord> records = permanent
                    ? removals(going, state)
                    : List.of(SchemaRecord.subjectDeleted(
                            subject, all.get(all.size() - 1).version()));
            return change(
                    going,
                    records,
                    state,
                    SubjectQueries.listOf(going.stream().map(version -> new IntNode(version.version()))));
        });
    }

    JsonNode version(RegistryRequest request) {
        request.require(AclOperation.DELETE, request.subject());
        return store.change(state -> {
            boolean permanent = request.flag("permanent");
            StoredVersion version = SubjectQueries.named(
                    state, request, permanent || SubjectQueries.versionIn(request) != SubjectVersion.LATEST);
            if (permanent && !version.deleted()) {
                throw RegistryError.VERSION_NOT_SOFT_DELETED.because(
                        "Version " + version.version() + " must be deleted softly first");
            } else if (!permanent && version.deleted()) {
                throw RegistryError.VERSION_SOFT_DELETED.because("Version " + version.version()
                        + " was deleted softly. Set permanent=true to delete it for good");
            }
            List<SchemaRecord> records =
                    permanent ? removals(List.of(version), state) : List.of(SchemaRecord.of(version.softlyDeleted()));
            return change(List.of(version), records, state, new IntNode(version.version()));
        });
    }

    private static List<SchemaRecord> removals(List<StoredVersion> versions, RegistryState state) {
        List<SchemaRecord> records = new ArrayList<>(List.of(SchemaRecord.highestId(state.highestId())));
        for (StoredVersion version : versions) {
            records.add(SchemaRecord.retiredId(version.id(), state.fingerprintOf(version.schema())));
            records.add(SchemaRecord.removal(version));
        }
        return records;
    }

    private static SchemaStore.Change<JsonNode> change(
            List<StoredVersion> going, List<SchemaRecord> records, RegistryState state, JsonNode answer) {
        String subject = going.get(0).subject();
        RegistrySettings.writableMode(state, subject);
        Set<StoredVersion> together = Set.copyOf(going);
        for (StoredVersion version : going) {
            // Records may still need a referrer that is deleted softly, and with it what it refers to.
            if (state.referrersOf(version).stream()
                    .anyMatch(referrer -> !together.contains(referrer) && (version.deleted() || !referrer.deleted()))) {
                throw RegistryError.REFERENCE_EXISTS.because("Another schema refers to " + version.asReference());
            }
        }
        List<SchemaRecord> all = new ArrayList<>(records);
        if (!going.get(0).deleted()
                && going.size() == state.versions(subject, false).size()) {
            // As with Confluent, a subject's own settings go with its last version.
            Stream.of(SchemaRecord.CONFIG, SchemaRecord.MODE)
                    .filter(type -> state.setting(type, subject).isPresent())
                    .forEach(type -> all.add(new SchemaRecord(SchemaRecord.keyOf(type, subject), null)));
        }
        return new SchemaStore.Change<>(all, answer);
    }
}
