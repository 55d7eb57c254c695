import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('corpus', '0001_initial'),
        ('vocabularies', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Round',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('name', models.CharField(max_length=200)),
                ('import_checksum', models.CharField(blank=True, max_length=64)),
                ('seed', models.PositiveIntegerField(default=0)),
                ('per_source', models.PositiveIntegerField(null=True)),
                ('per_mention', models.PositiveIntegerField(null=True)),
                ('overlap', models.FloatField(default=1.0)),
                ('unaided_share', models.FloatField(default=0.0)),
                ('shows_suggestions', models.BooleanField(default=True)),
                ('revision', models.PositiveBigIntegerField(default=0)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('closed_at', models.DateTimeField(null=True)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='rounds', to='corpus.project')),
            ],
            options={
                'ordering': ['number'],
            },
        ),
        migrations.CreateModel(
            name='Exposure',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('at', models.DateTimeField(auto_now_add=True)),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('round', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='exposures', to='labelling.round')),
            ],
        ),
        migrations.CreateModel(
            name='Assignment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('state', models.CharField(choices=[('untouched', 'Untouched'), ('skipped', 'Skipped'), ('answered', 'Answered')], default='untouched', max_length=10)),
                ('answer', models.TextField(blank=True)),
                ('nil_reason', models.CharField(blank=True, choices=[('no_concept', 'No fitting concept'), ('not_condition', 'Not a condition')], max_length=20)),
                ('flagged', models.BooleanField(default=False)),
                ('comment', models.TextField(blank=True)),
                ('label_key', models.CharField(blank=True, max_length=64)),
                ('active_ms', models.PositiveBigIntegerField(default=0)),
                ('locked_at', models.DateTimeField(null=True)),
                ('withdrawn_at', models.DateTimeField(null=True)),
                ('span_retired', models.BooleanField(db_default=False, default=False)),
                ('amended', models.BooleanField(db_default=False, default=False)),
                ('revision', models.PositiveBigIntegerField(default=0)),
                ('annotator', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('document', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='assignments', to='corpus.document')),
                ('mention', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='assignments', to='corpus.mention')),
                ('round', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='assignments', to='labelling.round')),
            ],
        ),
        migrations.CreateModel(
            name='RoundMention',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('unaided', models.BooleanField(default=False)),
                ('repeated', models.BooleanField(default=False)),
                ('mention', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='round_entries', to='corpus.mention')),
                ('round', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='entries', to='labelling.round')),
            ],
        ),
        migrations.CreateModel(
            name='Label',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('state', models.CharField(choices=[('untouched', 'Untouched'), ('skipped', 'Skipped'), ('answered', 'Answered')], default='untouched', max_length=10)),
                ('answer', models.TextField(blank=True)),
                ('nil_reason', models.CharField(blank=True, choices=[('no_concept', 'No fitting concept'), ('not_condition', 'Not a condition')], max_length=20)),
                ('flagged', models.BooleanField(default=False)),
                ('comment', models.TextField(blank=True)),
                ('key', models.CharField(max_length=64)),
                ('stale', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('active_ms', models.PositiveIntegerField(default=0)),
                ('guideline_version', models.PositiveIntegerField(default=0)),
                ('candidates', models.JSONField(default=list)),
                ('picked_by', models.CharField(blank=True, choices=[('suggestion', 'Suggestion'), ('search', 'Search'), ('browse', 'Browse'), ('undo', 'Undo'), ('api', 'Api'), ('import', 'Import')], max_length=20)),
                ('rank', models.PositiveSmallIntegerField(null=True)),
                ('assignment', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='labels', to='labelling.assignment')),
                ('edition', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='vocabularies.edition')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('assignment', 'key'), name='one_label_per_key')],
            },
        ),
        migrations.AddConstraint(
            model_name='round',
            constraint=models.UniqueConstraint(fields=('project', 'number'), name='one_round_per_number'),
        ),
        migrations.AddConstraint(
            model_name='exposure',
            constraint=models.UniqueConstraint(fields=('round', 'user'), name='one_exposure_each'),
        ),
        migrations.AddIndex(
            model_name='assignment',
            index=models.Index(fields=['annotator', 'round', 'locked_at', 'document', 'withdrawn_at'], name='assignment_work'),
        ),
        migrations.AddIndex(
            model_name='assignment',
            index=models.Index(fields=['round', 'revision'], name='assignment_changes'),
        ),
        migrations.AddConstraint(
            model_name='assignment',
            constraint=models.UniqueConstraint(fields=('round', 'mention', 'annotator'), name='one_assignment_each'),
        ),
        migrations.AddConstraint(
            model_name='roundmention',
            constraint=models.UniqueConstraint(fields=('round', 'mention'), name='one_entry_per_mention'),
        ),
    ]
