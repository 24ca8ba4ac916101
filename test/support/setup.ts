import fc from 'fast-check';

fc.configureGlobal({ seed: 20200101, numRuns: 60 });
