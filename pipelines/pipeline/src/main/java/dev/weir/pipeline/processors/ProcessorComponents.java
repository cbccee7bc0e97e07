package dev.weir.pipeline.processors;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.ComponentProvider;
import dev.weir.pipeline.api.Type;
import java.util.List;

/** Lists the components of this package. */
public final class ProcessorComponents implements ComponentProvider {
    @Override
    public List<Component> components() {
        return List.of(
                MappingProcessors.MAPPING,
                MappingProcessors.BLOBLANG,
                MappingProcessors.MUTATION,
                BranchProcessor.COMPONENT,
                SwitchProcessor.COMPONENT,
                PerMessageProcessors.TRY,
                PerMessageProcessors.CATCH,
                PerMessageProcessors.TRY_CATCH,
                PerMessageProcessors.FOR_EACH,
                LogProcessor.COMPONENT,
                SleepProcessor.COMPONENT,
                ArchiveProcessor.COMPONENT,
                UnarchiveProcessor.COMPONENT,
                CompressionProcessors.COMPRESS,
                CompressionProcessors.DECOMPRESS,
                RegroupProcessors.SPLIT,
                RegroupProcessors.GROUP_BY_VALUE,
                CacheProcessors.CACHE,
                DedupeProcessor.COMPONENT,
                CacheProcessors.RATE_LIMIT,
                MetricProcessor.COMPONENT,
                RetryProcessor.COMPONENT,
                GroupByProcessor.COMPONENT,
                PartProcessors.SELECT_PARTS,
                PartProcessors.INSERT_PART,
                PartProcessors.BOUNDS_CHECK,
                ParallelProcessor.COMPONENT,
                WhileProcessor.COMPONENT,
                XmlProcessor.COMPONENT,
                CommandProcessor.COMPONENT,
                WorkflowProcessor.COMPONENT,
                CachedProcessor.COMPONENT,
                CacheOutput.COMPONENT,
                Component.processor(
                        "processors",
                        "Runs processors one after another, so that they can share a label.",
                        Type.listOf(Type.processor()),
                        (configs, context) -> context.processors(configs)),
                Component.processor("noop", "Does nothing.", Type.fieldless(), (config, context) -> List::of));
    }
}
