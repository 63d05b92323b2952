"use strict";
// patients/page.py: fills in a patient's result. A block is {title, lines, header, rows, isFolded}.

class Verdict {
  constructor(engine, stage) {
    const { content, kit, constants, goal } = engine;
    Object.assign(this, { engine, stage, content, kit, constants, goal });
    this.answered = stage.answers.some((given) => engine.counts(given) && !this.isCheck(given));
    this.isFinished = engine.question(stage) === null;
    this.isFlagged = stage.chanceRandom > constants.flagged;
    this.conflicts = conflictsIn(engine, stage);
    this.followsAnswers = this.answered && !this.conflicts.length;
    this.order = goal === "measure" ? [] : this.bestFirst();
    const ranked = this.choices();
    const equal = goal === "choose" ? ranked.slice(1).filter(({ worth }) => worth === ranked[0].worth) : [];
    const leading = [...ranked.slice(0, 1), ...equal];
    this.leadingChance = Math.max(...leading.map(({ chance }) => chance));
    this.close = goal === "choose" ? this.closeToFirst(ranked.filter((each) => !leading.includes(each))) : [];
    // The leaders leave room for one that is too close to call.
    this.leading = leading.slice(0, constants.mostShown - (this.close.length ? 1 : 0));
    this.shown = [...new Set([...this.leading, ...this.close, ...ranked])].slice(0, constants.mostShown);
    this.named = this.shown.slice(0, this.leading.length + this.close.length);
  }

  isCheck({ question }) {
    return question >= this.content.questions.length - this.content.checks;
  }

  say(key, blanks = {}) {
    return this.content.sentences[key].replace(/\{(\w+)\}/g, (_, name) => blanks[name]);
  }

  // numbers.py: share. The list's ends say "under 1%" and "over 99%".
  shareText(share) {
    if (share < 0.01) return this.content.chances[0];
    return this.content.chances[share > 0.99 ? 100 : Math.round(100 * share)];
  }

  // result.py: order. Strategies whose means differ only by rounding keep the kit's order, which fell by lot.
  bestFirst() {
    const { means } = this.stage;
    return [...new Set(this.kit.plans.map(({ strategy }) => strategy))].sort((one, other) => {
      const lead = means[other] - means[one];
      return Math.abs(lead) > this.kit.tie / 1000 ? lead : 0;
    });
  }

  // choices.py
  choices() {
    const { engine, kit, stage } = this;
    const described = kit.plans.map((plan, place) => ({ ...plan, ...kit.table.columns[place] }));
    const plans = this.order.flatMap((strategy) => described.filter((plan) => plan.strategy === strategy));
    return [...new Set(plans.map(({ step }) => step))].map((step) => {
      const own = plans.filter((plan) => plan.step === step);
      const members = own.map(({ strategy }) => strategy);
      const wins = new Float64Array(kit.size);
      for (const values of members.map((strategy) => engine.values[strategy])) {
        for (let s = 0; s < wins.length; s++) if (values[s] >= engine.optimum[s] - kit.tie) wins[s] = 1;
      }
      return { ...own[0], members, chance: dot(stage.weights, wins) };
    });
  }

  closeToFirst(rest) {
    const { clear, rival } = this.constants;
    const others = rest.sort((one, other) => other.chance - one.chance);
    if (this.leadingChance >= clear) return others.filter(({ chance }) => chance >= clear);
    return others.filter(({ chance }, place) => place === 0 || chance >= rival);
  }

  blocks() {
    const details = this.isFlagged ? [] : [this.follows(), this.howSure(), this.outcomes(), this.why()];
    const rest = [...details, ...this.kit.facts, this.answers()];
    const headline = this.headline();
    headline.lines.push(...this.kit.given);
    return [headline, ...rest.filter((block) => block?.lines.length || block?.rows?.length)];
  }

  get hasNoFindings() {
    return this.goal === "measure" && !this.kit.measured.length;
  }

  headline() {
    const notes = this.conflicts.map(({ statement, numbers }) =>
      this.say("conflict", { statement, numbers: numbers.join(", ") }),
    );
    if (this.isFlagged)
      return { title: this.say("flagged"), lines: notes.length ? notes : [this.say("flagged advice")] };
    if (!this.kit.settled && !(this.answered && this.isFinished)) {
      notes.unshift(this.say(this.answered ? "unfinished" : "no answers"));
    }
    if (this.hasNoFindings) return { title: this.say("thanks"), lines: [this.say("no result"), ...notes] };
    if (this.goal !== "choose") {
      const isOwn = this.followsAnswers || (this.goal === "measure" && this.answered);
      if (this.goal === "measure" && this.followsAnswers) notes.push(...this.favourites());
      return {
        title: this.say(isOwn ? this.goal : `${this.goal} unasked`),
        lines: notes,
        ...this.findings(),
      };
    }
    const [first, ...equal] = this.leading;
    notes.unshift(...equal.map(({ mention }) => this.say("equal", { option: first.mention, other: mention })));
    const fit = this.named.every((choice) => choice.fitsInAList);
    const some = (fit ? this.named : [first]).map((choice) => choice.name);
    const last = some.pop();
    if (this.close.length && !fit) {
      return {
        title: this.say("close, listed"),
        lines: [...this.named.map((choice) => choice.mention), ...notes],
      };
    }
    const options = some.length ? this.say("either", { some: some.join(", "), last }) : last;
    return { title: this.say(this.verdict(), { options }), lines: notes };
  }

  // patients/favourites.py: sentence
  favourites() {
    const { weights } = this.stage;
    const said = this.kit.favourites.map(({ rows, sentences, otherwise }) => {
      const chances = rows.map(() => 0);
      for (let s = 0; s < weights.length; s++) {
        chances[highestFirst(rows.map((row) => this.engine.values[row][s]))[0]] += weights[s];
      }
      const [likeliest] = highestFirst(chances);
      return chances[likeliest] >= this.constants.clear ? sentences[likeliest] : otherwise;
    });
    return said.filter(Boolean);
  }

  verdict() {
    if (this.close.length) return "close";
    if (this.kit.settled) return "settled";
    if (!this.answered) return "unasked";
    if (this.conflicts.length) return "best as stated";
    return this.isFinished ? "best" : "best so far";
  }

  findings() {
    const { kit } = this;
    const { means } = this.stage;
    const grid = (keys, rows) => ({ header: keys.map((key) => this.say(key)), rows });
    const withPlaces = (names) => names.map((name, k) => [name, `${k + 1}`]);
    const nameOf = (option) => kit.table.columns[option].name;
    if (this.goal === "rank") return grid(["option", "place"], withPlaces(this.order.map(nameOf)));
    if (this.goal === "sort") {
      const boundaries = means.slice(this.order.length);
      const groupOf = (option) =>
        kit.categories[boundaries.filter((start) => means[option] >= start - kit.tie).length];
      return grid(
        ["option", "group"],
        this.order.map((option) => [nameOf(option), groupOf(option)]),
      );
    }
    const order = highestFirst(means.slice(0, kit.measured.length));
    if (kit.measured.every(([, change]) => !change)) {
      return grid(["criterion", "place from best"], withPlaces(order.map((k) => kit.measured[k][0])));
    }
    return grid(
      ["criterion", "change", "weight"],
      order.map((k) => [...kit.measured[k], this.shareText(means[k])]),
    );
  }

  plans(choices, key) {
    return choices
      .filter(({ plan }) => plan)
      .map(({ mention, plan }) => this.say(key, { option: mention, plan }));
  }

  follows() {
    const lines = this.goal === "choose" ? this.plans(this.named, "plan") : [];
    return lines.length ? { title: this.say("follows"), lines: [...lines, this.say("decide later")] } : null;
  }

  howSure() {
    if (this.hasNoFindings) return null;
    const lines = [];
    if (this.kit.settled) lines.push(this.say("no questions"));
    else if (this.goal === "choose") lines.push(...this.chances());
    else if (this.answered) lines.push(this.say("estimate"));
    if (this.kit.drawnWinners) {
      const { members, mention } = this.shown[0];
      const wins = Float64Array.from(bytesOf(this.kit.drawnWinners), (winner) => members.includes(winner));
      lines.push(
        this.say("evidence", { option: mention, chance: this.shareText(dot(this.stage.weights, wins)) }),
      );
    }
    return { title: this.say("how sure"), lines };
  }

  chances() {
    const [first, second] = [this.named[0], this.close[0]];
    const lines = this.named.map(({ mention, chance }, place) =>
      this.say(place ? "other chance" : "chance", { option: mention, chance: this.shareText(chance) }),
    );
    if (this.leading.length > 1) lines.push(this.say("shared chance"));
    if (second && Math.round(100 * second.chance) > Math.round(100 * this.leadingChance)) {
      lines.push(this.say("safer", { option: first.mention, other: second.mention }));
    }
    return lines;
  }

  outcomes() {
    const { title, captions, rows } = this.kit.table;
    if (this.goal === "measure" || !rows.length) return null;
    return {
      title,
      lines: [...this.plans(this.shown, "assumes"), ...captions],
      header: [this.say("criterion"), ...this.shown.map((choice) => choice.name)],
      rows: rows.map((name, k) => [name, ...this.shown.map((choice) => choice.cells[k])]),
    };
  }

  why() {
    const [first, second] = [this.shown[0], this.shown[this.leading.length]];
    if (this.goal !== "choose" || !second || !this.followsAnswers) return null;
    const { answers, history } = this.stage;
    const leads = history.map(({ means }) => means[first.strategy] - means[second.strategy]);
    const effects = answers.map((given, k) => (this.isCheck(given) ? 0 : leads[k + 1] - leads[k]));
    const [mostFor, mostAgainst] = this.constants.mostReasons;
    const lines = [
      ...this.reasons(effects, mostFor, first, second),
      ...this.reasons(
        effects.map((effect) => -effect),
        mostAgainst,
        second,
        first,
      ),
    ];
    return lines.length ? { title: this.say("why"), lines: [...new Set(lines), this.say("made up")] } : null;
  }

  reasons(effects, most, option, other) {
    const least = this.constants.leastEffect * Math.max(...effects.map(Math.abs));
    const places = highestFirst(effects)
      .slice(0, most)
      .filter((k) => effects[k] > least);
    return places.map((k) => {
      const answer = this.answerText(this.stage.answers[k]);
      return this.say("counts for", { answer, option: option.mention, other: other.mention });
    });
  }

  answers() {
    const lines = this.stage.answers.map((given, k) =>
      this.say("numbered", { number: k + 1, answer: this.answerText(given) }),
    );
    return lines.length
      ? { title: this.say("answers"), lines: [...lines, this.say("made up")], isFolded: true }
      : null;
  }

  answerText({ question, answer, isSwapped }) {
    const sides = this.content.questions[question].sides.map((place) => this.content.distinct[place]);
    const [one, other] = answer === "b" || (answer === "same" && isSwapped) ? sides.reverse() : sides;
    return this.say(answer === "a" || answer === "b" ? "chose" : answer, { one, other });
  }
}
