package dev.weir.cluster.calls;

import dev.weir.broker.metadata.LeadingController;
import dev.weir.log.lane.Lane;

/** The metadata lane and its writer, while this node leads it. */
public record MetadataTerm(Lane lane, LeadingController controller) {}
