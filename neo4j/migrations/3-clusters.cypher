CREATE INDEX kgfuse_cluster_events_key IF NOT EXISTS FOR (n:KgfuseClusterEvents) ON (n.key);
CREATE INDEX kgfuse_choice_key IF NOT EXISTS FOR (n:KgfuseChoice) ON (n.key);
CREATE INDEX kgfuse_alignment_resolving IF NOT EXISTS FOR (n:KgfuseAlignment) ON (n.isResolving);
