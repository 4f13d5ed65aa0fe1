// Made-up records; none describes a real study. Like many real abstracts, each leaves its field's
// obvious heading unsaid, so that the model has an absent phrase to suggest.

export const EXAMPLES = [
  {
    name: "Humanities",
    title: "Body and perception in Husserl and Merleau-Ponty",
    abstract:
      "This thesis asks how the lived body gives us a world. Husserl describes perception " +
      "through the intentionality of consciousness, yet his late manuscripts ground " +
      "subjectivity in touch and movement. I argue that Merleau-Ponty, reading them beside " +
      "Heidegger, turns this tension into an ontology of the flesh, in which our experience of " +
      "others comes before the Cartesian division of subject and object.",
  },
  {
    name: "Medicine (JATS)",
    title: "Plasma tau and amyloid plaques in mild cognitive impairment",
    abstract:
      "<jats:p>METHODS: We followed 412 older adults with mild cognitive impairment for five " +
      "years, and measured phosphorylated tau in plasma and cerebrospinal fluid. RESULTS: High " +
      "plasma tau predicted amyloid plaques on positron emission tomography, hippocampal " +
      "atrophy and memory loss (p &lt; 0.01), above all in carriers of " +
      "<jats:italic>APOE4</jats:italic>.</jats:p>",
  },
  {
    name: "Computing (LaTeX)",
    title: "Suggesting films to new users with graph neural networks",
    abstract:
      "A new user has rated too few items for \\emph{matrix factorization} to learn their " +
      "preferences. We link users and items through a knowledge graph, and train a graph " +
      "neural network on implicit feedback. On MovieLens and Netflix ratings, our top-$N$ " +
      "recommendations are 12\\% more accurate after only two clicks, which eases the " +
      "cold-start problem.",
  },
];
