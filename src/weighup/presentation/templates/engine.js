"use strict";
// Interviews someone from a kit that Python made: it scores questions, and stops.

const TINY = 1e-15;
const ROUGH = { samples: 256, kind: [2, 0.05, 0, 0], finalists: 24 };
const FINE_SAMPLES = 2048;
const CHECKS_AFTER = [1, 4]; // answers
const CAREFUL = 0; // the first kind of respondent; the last answers at random

// numerics.py: resample
function resampled(odds, count) {
  const places = new Int32Array(count);
  const gap = total(odds) / count;
  let taken = 0;
  let edge = 0;
  for (let s = 0; s < odds.length; s++) {
    edge += odds[s];
    for (; taken < count && (taken + 0.5) * gap <= edge; taken++) places[taken] = s;
  }
  return places;
}

// goals.py: _soft_least
function softLeast(regrets) {
  return regrets.reduce((sum, regret) => sum + Math.max(regret, TINY) ** -2, 0) ** -0.5;
}

// goals.py: _entropy
function entropy(masses) {
  const timesLog = (mass) => Math.max(mass, TINY) * Math.log(Math.max(mass, TINY));
  return timesLog(total(masses)) - masses.reduce((sum, mass) => sum + timesLog(mass), 0);
}

class Engine {
  constructor(content, number) {
    const parts = Object.entries(content.kits[number]).map(([key, place]) => [key, content.distinct[place]]);
    const kit = Object.fromEntries(parts);
    kit.contrasts = kit.contrasts.map((contrast, k) => contrast && { ...contrast, gaps: kit.gaps[k] });
    Object.assign(this, { content, kit, constants: content.constants, goal: content.goal });
    const rows = [kit.samples, kit.extras].flatMap((each) => unpacked(each, kit.size));
    this.samples = new Samples(kit, this.constants, rows, kit.size);
    [this.unit, ...this.values] = this.samples.sums([kit.unit, ...kit.quantities]);
    this.optimum = this.values[0].slice();
    for (const row of this.values) {
      for (let s = 0; s < row.length; s++) this.optimum[s] = Math.max(this.optimum[s], row[s]);
    }
    this.ordinary = range(content.questions.length - content.checks).filter((each) => kit.contrasts[each]);
  }

  // A stage is a belief after some answers, with the means and the loss before each.
  first() {
    return this.stage(this.samples.prior(), [], []);
  }

  // An answer is {question, answer, isSwapped}, with the sides as the kit has them.
  after(stage, given) {
    const belief = this.counts(given) ? this.samples.given(stage, given) : stage;
    return this.stage(belief, [...stage.answers, given], stage.history);
  }

  counts({ question, answer }) {
    return answer !== "skip" && Boolean(this.kit.contrasts[question]);
  }

  stage({ joint, weights }, answers, history) {
    const means = this.values.map((row) => dot(row, weights));
    const step = { means, ...this.loss(weights, means) };
    return { joint, weights, answers, means, chanceRandom: total(joint.at(-1)), history: [...history, step] };
  }

  // goals.py: loss
  loss(weights, means) {
    const isInValue = this.goal === "choose" || this.goal === "rank";
    let atStake = 0;
    let stated = 0;
    for (const { ahead, behind, level = 0 } of this.leads(means)) {
      for (let s = 0; s < weights.length; s++) {
        const regret = (behind ? behind[s] : level) - ahead[s];
        if (regret <= this.kit.tie) continue;
        atStake += weights[s] * regret;
        stated += (weights[s] * regret) / (isInValue ? this.unit[s] : 1);
      }
    }
    const weight = this.goal === "choose" ? 1 : this.kit.contestWeight;
    return { atStake: weight * atStake, stated: weight * stated };
  }

  // What the result takes to be ahead, each with the row or the level that it is taken to be ahead of.
  leads(means) {
    if (this.goal === "choose") return [{ ahead: this.values[highestFirst(means)[0]], behind: this.optimum }];
    // A sorted option is judged only against the two boundaries of its own group.
    const boundaries = this.goal === "sort" ? means.slice(this.kit.table.columns.length) : [];
    const areNeighbours = ([one, other]) =>
      boundaries.every((level) => (level - means[one]) * (level - means[other]) >= 0);
    return this.kit.contests.filter(areNeighbours).map(([one, other]) => {
      if (other < 0) return { ahead: this.values[one], level: means[one] };
      const [ahead, behind] = means[one] >= means[other] ? [one, other] : [other, one];
      return { ahead: this.values[ahead], behind: this.values[behind] };
    });
  }

  // goals.py: focus. Scoring adds up `targets` over the samples that would give each answer.
  focus(stage, places, weights) {
    const values = this.values.map((row) => picked(row, places));
    const { targets, doubt } =
      this.goal === "choose"
        ? this.choiceFocus(stage, values, picked(this.optimum, places), weights)
        : this.contestFocus(stage, values, weights);
    return { targets: targets.map((row) => row.map((target, s) => target * weights[s])), doubt };
  }

  choiceFocus(stage, values, optimum, weights) {
    const regretOf = (value, s) => (optimum[s] - value > this.kit.tie ? optimum[s] - value : 0);
    const allRegrets = values.map((row) => row.map(regretOf));
    const shares = allRegrets.map((row) =>
      row.reduce((sum, regret, s) => sum + (regret ? 0 : weights[s]), 0),
    );
    shares[highestFirst(stage.means)[0]] += 1;
    const contenders = highestFirst(shares).filter((k) => shares[k] > 0);
    const regrets = contenders.slice(0, this.constants.mostContenders).map((k) => allRegrets[k]);
    // A win counts by the root of its margin.
    const most = Math.max(...regrets.map((row) => row.reduce((one, other) => Math.max(one, other))), TINY);
    const margins = optimum.map((_, s) =>
      regrets.reduce((least, row) => Math.min(least, row[s] || most), most),
    );
    const wins = regrets.map((row) => row.map((regret, s) => (regret ? 0 : Math.sqrt(margins[s] / most))));
    const scaled = regrets.map((row) => row.map((regret) => regret / most));
    const perBit = 1 / (entropy(wins.map((row) => dot(row, weights))) + 1e-6);
    const perRegret = 0.5 / (softLeast(scaled.map((row) => dot(row, weights))) + 1e-9);
    const doubt = (sums) =>
      perBit * entropy(sums.slice(0, wins.length)) + perRegret * softLeast(sums.slice(wins.length));
    return { targets: [...wins, ...scaled], doubt };
  }

  contestFocus(stage, values, weights) {
    const pairs = this.kit.contests.map(([one, other]) => {
      const leads = values[one].map((value, s) => value - (other < 0 ? stage.means[one] : values[other][s]));
      return [leads.map((lead) => Math.max(lead, 0)), leads.map((lead) => Math.max(-lead, 0))];
    });
    const doubts = pairs.map((pair) => softLeast(pair.map((row) => dot(row, weights))));
    const targets = highestFirst(doubts)
      .slice(0, this.constants.mostContests)
      .flatMap((k) => pairs[k]);
    const doubt = (sums) => total(range(sums.length / 2).map((k) => softLeast(sums.slice(2 * k, 2 * k + 2))));
    return { targets, doubt };
  }

  // scoring.py: some samples, or all if `count` is 0, weighted as if careful people were more common.
  forScoring(stage, count) {
    const { optimism } = this.constants;
    const careful = stage.joint[CAREFUL];
    const optimistic = stage.weights.slice();
    for (let s = 0; s < optimistic.length; s++) optimistic[s] += (optimism - 1) * careful[s];
    const odds = count ? this.pickingOdds(stage, optimistic) : null;
    const places = odds ? resampled(odds, count) : range(this.kit.size);
    const counted = picked(optimistic, places).map((weight, s) => (odds ? weight / odds[places[s]] : weight));
    const sum = total(counted);
    const kindShares = stage.joint.map((row, kind) => {
      const factor = kind === CAREFUL ? optimism : 1;
      return picked(row, places).map((share, s) => (factor * share) / optimistic[places[s]]);
    });
    return { places, kindShares, weights: counted.map((weight) => weight / sum) };
  }

  // The odds of picking each sample. Half go to those who would lose by the choice, however few they are.
  pickingOdds(stage, weights) {
    if (this.goal !== "choose") return weights;
    const best = this.values[highestFirst(stage.means)[0]];
    const loss = stage.history.at(-1).atStake + TINY;
    const odds = weights.slice();
    for (let s = 0; s < odds.length; s++) odds[s] *= 1 + (this.optimum[s] - best[s]) / loss;
    return odds;
  }

  // scoring.py: the share of the doubt that each answer should remove. A rough score has one kind of respondent.
  scores(stage, questions, count, isRough) {
    const { places, weights, kindShares } = this.forScoring(stage, count);
    const { targets, doubt } = this.focus(stage, places, weights);
    const samples = this.samples.some(places);
    samples.prepare(questions);
    const totals = targets.map(total);
    const before = Math.max(doubt(totals), 1e-30);
    const saysA = new Float64Array(places.length);
    const ownChances = new Float64Array(places.length);
    return questions.map((question) => {
      const sides = samples.sides(question);
      if (isRough) {
        samples.chances(ROUGH.kind, question, sides, "a", saysA);
      } else {
        saysA.fill(0);
        this.kit.kinds.forEach((kind, k) => {
          const shares = kindShares[k];
          samples.chances(kind, question, sides, "a", ownChances);
          for (let s = 0; s < saysA.length; s++) saysA[s] += shares[s] * ownChances[s];
        });
      }
      const withA = targets.map((row) => dot(row, saysA));
      return 1 - (doubt(withA) + doubt(totals.map((sum, k) => sum - withA[k]))) / before;
    });
  }

  // interview.py: candidates. None is asked twice, and those on a skipped topic come last.
  bestQuestion(stage) {
    const topicOf = (question) => this.content.questions[question].topic;
    const asked = new Set(stage.answers.map((given) => given.question));
    const skips = stage.answers.filter((given) => given.answer === "skip");
    const skipped = new Set(skips.map((given) => topicOf(given.question)));
    const left = this.ordinary.filter((question) => !asked.has(question));
    const welcome = left.filter((question) => !skipped.has(topicOf(question)));
    const open = welcome.length ? welcome : left;
    if (!open.length) return { question: null, score: 0 };
    const eased = (questions, count, isRough) =>
      this.scores(stage, questions, count, isRough).map(
        (score, k) => score * this.content.eases[questions[k]],
      );
    const leaders = highestFirst(eased(open, ROUGH.samples, true))
      .slice(0, ROUGH.finalists)
      .map((k) => open[k]);
    const scores = eased(leaders, FINE_SAMPLES, false);
    const best = highestFirst(scores)[0];
    return { question: leaders[best], score: scores[best] };
  }

  // goals.py: target, read from the kit's list of it as a share of the stake.
  target({ history }) {
    const [least, most] = this.constants.stakes;
    const stake = Math.max(...history.map((step) => step.atStake), least);
    const last = this.kit.targets.length - 1;
    const along = Math.min((last * Math.log(stake / least)) / Math.log(most / least), last - 1e-9);
    const [below, above] = this.kit.targets.slice(Math.floor(along));
    return stake * (below + (along % 1) * (above - below));
  }

  // The next question's number, or null once the interview is done.
  question(stage) {
    if (stage.question === undefined) stage.question = this.chosenQuestion(stage);
    return stage.question;
  }

  // policy.py: reason_to_stop
  chosenQuestion(stage) {
    const { maxLoss, mostQuestions, checks, questions } = this.content;
    const { inconsistent, flagged, fewestAnswers, referenceScore, leastScore } = this.constants;
    const { atStake, stated } = stage.history.at(-1);
    const count = stage.answers.length;
    const isAtLimit = count >= mostQuestions || (maxLoss !== null && stated <= maxLoss);
    if (this.kit.settled || isAtLimit || stage.chanceRandom > inconsistent) return null;
    const check = CHECKS_AFTER.indexOf(count);
    if (check >= 0 && check < checks) return questions.length - checks + check;
    const { question, score } = this.bestQuestion(stage);
    const target = this.target(stage);
    const hasAskedEnough = count >= fewestAnswers && atStake * (score / referenceScore) ** 4 <= target;
    const isConfident =
      atStake <= target && (this.kit.learnsCurves ? hasAskedEnough : count >= this.kit.fewestAnswers);
    const mayStop = count > 0 && maxLoss === null && stage.chanceRandom <= flagged;
    return mayStop && (isConfident || score < leastScore) ? null : question;
  }

  // interview.py: headway
  progress(stage) {
    const losses = stage.history.map((step) => step.atStake);
    const most = Math.max(...losses);
    const target = this.target(stage);
    const wayDown =
      most > target ? Math.log(most / Math.max(Math.min(...losses), target)) / Math.log(most / target) : 0;
    return 0.95 * Math.min(1, Math.max(wayDown, stage.answers.length / this.content.mostQuestions));
  }
}
