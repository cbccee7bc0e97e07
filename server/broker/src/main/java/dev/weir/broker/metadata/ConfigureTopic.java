package dev.weir.broker.metadata;

import dev.weir.settings.SettingsException;

/** Changes the settings of a topic. */
public final class ConfigureTopic extends TopicChange {
    private final String name;
    private final SettingsEdit edit;

    public ConfigureTopic(String name, SettingsEdit edit) {
        this.name = name;
        this.edit = edit;
    }

    @Override
    TopicResult plan(MetadataBatch draft) {
        TopicRecord topic = draft.topics().find(name);
        if (topic == null) {
            return TopicResult.refused(TopicNames.unchangeable(name));
        }
        try {
            return TopicResult.of(topic.withOverrides(draft.nextVersion(), edit.apply(topic.overrides())));
        } catch (SettingsException e) {
            return TopicResult.refused(SettingsEdit.refusal(e));
        }
    }

    @Override
    int addedPartitions(TopicIndex topics) {
        return 0;
    }
}
